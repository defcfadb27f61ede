// The URL says which page is shown, so Back, a reload and a shared link all come through here.
//
// The server says which room or tournament we are in: the place. It goes on while another page, such as a replay,
// is shown. Its path is `r/CODE`, and the lobby stands for it too, since the way to the lobby is to leave.

import { isRepeat, partsOf, pathNow, pushPath, replacePath, trail } from "./address-bar.js";
import { GAMES } from "./games/index.js";
import { last } from "./lists.js";
import { OverviewPage } from "./owner/overview.js";
import { LeaderboardsPage } from "./screens/leaderboards.js";
import { LobbyPage } from "./screens/lobby.js";
import { RecordPage } from "./screens/record.js";
import { ReplayPage } from "./screens/replay.js";
import { IS_TV, saved } from "./storage.js";
import { OwnTournamentsPage } from "./tournament/own.js";
import { TvPage } from "./tv/tv.js";

/**
 * The pages by the first part of their path. Each is given the other parts.
 * @type {Record<string, ((app: App, parts: string[]) => Page | undefined) | undefined>}
 */
const PAGES = {
  replay: (app, [id = ""]) => new ReplayPage(app, id),
  "#review": (app, [game, id = ""]) => GAMES.find(({ name }) => name === game)?.review?.(app, id),
  "#leaderboards": (app, parts) => new LeaderboardsPage(app, parts),
  "#record": (app, parts) => new RecordPage(app, parts),
  "#tournaments": (app, parts) => new OwnTournamentsPage(app, parts),
  "#manage": (app) => new OverviewPage(app),
};

/** @param {string} path */
function isPlace(path) {
  return ["r", "tv"].includes(partsOf(path)[0]);
}

export class Router {
  /** @type {Page} */
  page;
  /** @type {Place | null} */
  place = null;
  #app;
  #opened;
  #placePath = "";
  /** The history entry that the page was opened for. */
  #entry = { path: pathNow(), depth: trail().length };
  /** @type {object | null} The entry that `back` was last called from. */
  #left = null;

  /**
   * @param {App} app
   * @param {() => void} opened Called when the page has changed.
   */
  constructor(app, opened) {
    this.#app = app;
    this.#opened = opened;
    // Back may only ask a question, and the page behind that is to stay where it is.
    history.scrollRestoration = "manual";
    if (IS_TV) {
      this.#placePath = pathNow();
      this.place = new TvPage(app, pathNow().split(/[/#]/)[1]);
    }
    this.page = this.#pageNow();
  }

  /** Whether the URL asks for a page of its own, and not for the lobby or a place. */
  get isAside() {
    return partsOf(pathNow())[0] in PAGES;
  }

  /** Whether `back` leads to the lobby. */
  get isBesideLobby() {
    return !this.place && !trail()[trail().length - this.#stepsBack];
  }

  get #stepsBack() {
    return isRepeat() ? 2 : 1;
  }

  /** @param {string} path */
  go(path) {
    pushPath(path);
    this.#open();
  }

  /**
   * Show another part of the same page, such as more of a list. Back doesn't step through those.
   * @param {(string | number)[]} parts
   */
  turnTo(parts) {
    replacePath([partsOf(pathNow())[0], ...parts].join("/"));
    this.#open();
  }

  /** Go to the page that we came from, or else to the lobby. */
  back() {
    // The browser goes back a moment later, and a second tap meanwhile would go past the page.
    if (this.#left === this.#entry) return;
    this.#left = this.#entry;
    if (trail().length >= this.#stepsBack) return history.go(-this.#stepsBack);
    replacePath("");
    this.follow();
  }

  /** Have the next Back close a dialog, and not leave the page behind it. A place sees to that by itself. */
  noteDialog() {
    if (this.place || isRepeat() || isPlace(pathNow())) return;
    pushPath(pathNow());
    this.#note();
  }

  /** @param {Place} place */
  enter(place) {
    this.place = place;
    this.#placePath = `r/${place.code}`;
  }

  showPlace() {
    const earlier = trail().lastIndexOf(this.#placePath);
    if (this.isAside && earlier >= 0) return history.go(earlier - trail().length);
    // Whoever came by an invitation gets the lobby behind them, so that Back doesn't leave the site.
    if (isPlace(pathNow()) && !trail().length && !IS_TV) replacePath("");
    if (isPlace(pathNow())) replacePath(this.#placePath);
    else pushPath(this.#placePath);
    if (this.page === this.place) this.#note();
    else this.#open();
  }

  /** Forget the place. If it is on screen, show the page that we entered it from. */
  leave() {
    if (IS_TV) return;
    this.place = null;
    if (!isPlace(pathNow())) return;
    replacePath(last(trail().filter((path) => !isPlace(path))) ?? "");
    this.#open();
  }

  /** Show what the URL says, after Back, Forward or an edit of the address. */
  follow() {
    const { place } = this;
    const [kind, code] = partsOf(pathNow());
    const wentBack = trail().length < this.#entry.depth;
    if (place && place === this.page && wentBack && !isPlace(pathNow())) {
      // Back is easily pressed by accident, with a thumb at the screen's edge.
      pushPath(this.#placePath);
      if (this.#app.dialog) this.#app.dismiss();
      else place.askToLeave(true);
      return;
    }
    const hadDialog = !!this.#app.dialog;
    this.#app.dismiss();
    if (wentBack && pathNow() === this.#entry.path && !place) {
      if (hadDialog) return this.#note();
      history.back();
    }
    if (place && !this.isAside) this.showPlace();
    // A TV is another player, and so another start of the client.
    else if (kind === "tv") location.reload();
    else if (kind === "r" && saved.room?.code !== code) this.leave();
    else {
      if (kind === "r" && saved.room) this.#app.send(saved.room);
      this.#open();
    }
  }

  #pageNow() {
    const [kind, ...parts] = partsOf(pathNow());
    return PAGES[kind]?.(this.#app, parts) ?? this.place ?? new LobbyPage(this.#app);
  }

  #note() {
    this.#entry = { path: pathNow(), depth: trail().length };
  }

  #open() {
    this.page = this.#pageNow();
    this.#note();
    this.#opened();
  }
}
