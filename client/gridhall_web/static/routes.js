// Which page a path shows. A room's page follows the server instead: see App.

import { OverviewPage } from "./owner/overview.js";
import { LeaderboardsPage } from "./screens/leaderboards.js";
import { LobbyPage } from "./screens/lobby.js";
import { RecordPage } from "./screens/record.js";
import { ReplayPage } from "./screens/replay.js";
import { IS_TV, ROOT } from "./storage.js";
import { OwnTournamentsPage } from "./tournament/own.js";
import { TvPage } from "./tv/tv.js";

/** Return the path in the address bar, without the server's prefix. */
export function pathNow() {
  return location.pathname.slice(ROOT.pathname.length) + location.hash;
}

/**
 * @param {string} path
 * @param {"push" | "replace"} how
 */
export function setPath(path, how) {
  history[`${how}State`](history.state, "", ROOT + path);
}

/**
 * @param {App} app
 * @param {string} path
 * @returns {Page}
 */
export function pageAt(app, path) {
  const [kind, id] = path.split(/[/?]/);
  if (IS_TV) return new TvPage(app, id);
  if (kind === "replay" && id) return new ReplayPage(app, id);
  if (kind === "#leaderboards") return new LeaderboardsPage(app);
  if (kind === "#record") return new RecordPage(app, id);
  if (kind === "#tournaments") return new OwnTournamentsPage(app);
  if (kind === "#manage") return new OverviewPage(app);
  return new LobbyPage(app);
}
