// A tournament as its organiser and its watchers see it: large enough for the back of a room.

import { facts, publicLink } from "../facts.js";
import { describe } from "../games/index.js";
import { h } from "../ui/dom.js";
import { entryPanel, typedAddress } from "../ui/entry.js";
import { linkBox } from "../ui/share.js";
import { counted } from "../ui/words.js";
import { entrants } from "./standings.js";
import { waitNotice } from "./waiting.js";
import { BREAKS, howItIsPlayed, remaining, SCORING } from "./words.js";

/**
 * @param {App} app
 * @param {Tournament} tournament
 */
export function beforeStart(app, tournament) {
  const { code, game, format, minutes, rounds } = tournament;
  const length = minutes ? counted(minutes, "minute") : counted(rounds ?? 1, "round");
  return h(
    "main.before",
    entryPanel(tournament, linkBox(app, publicLink(`r/${code}`), tournament.name)),
    h(
      "section.panel.stack",
      h("h2", { role: "status" }, counted(tournament.entrants, "player")),
      h("div.scrolls", { tabindex: 0, role: "group", "aria-label": "Players" }, entrants(app, tournament)),
      h("p.note", `${describe(game).title}, ${length}. ${howItIsPlayed(tournament)} ${SCORING[format]}`),
      tournament.for_bots &&
        h("p", "A bot enters with ", h("code", `gridhall bot ${publicLink(`r/${code}`)} --strategy FILE.py`)),
    ),
  );
}

/**
 * @param {App} app
 * @param {Tournament} tournament
 * @param {Content} wall
 */
export function inPlay(app, tournament, wall) {
  if (tournament.final) return inTheFinal(app, tournament, tournament.final, wall);
  const note = tournament.paused
    ? h("p.warning", "Pairing is paused")
    : !tournament.locked &&
      !tournament.ending &&
      h("p.note", "Join with ", h("strong.good", tournament.code), h("small", ` at ${typedAddress()}`));
  return h(
    "main.during",
    h(
      "section.panel.time",
      h(
        "p.clock",
        { role: "timer", class: !tournament.minutes || tournament.ending ? "words" : null },
        remaining(app, tournament),
      ),
      note,
      tournament.notice && h("p.warning.notice", { role: "status" }, tournament.notice),
      tournament.you?.break_reason && h("p.warning", BREAKS[tournament.you.break_reason]),
    ),
    liveGames(app, tournament, wall),
    h(
      "section.panel.scrolls",
      { tabindex: 0, "aria-label": "Standings" },
      entrants(app, tournament),
      h("p.note.scoring", SCORING[tournament.format]),
    ),
  );
}

/**
 * The final's one board takes the whole height, with the score beside it.
 * @param {App} app
 * @param {Tournament} tournament
 * @param {NonNullable<Tournament["final"]>} final
 * @param {Content} wall
 */
function inTheFinal(app, tournament, { players, draws }, wall) {
  const warning = tournament.notice ?? (tournament.paused && "Pairing is paused");
  return h(
    "main.during.final",
    liveGames(app, tournament, wall),
    h(
      "section.panel.time",
      h("h2.clock", "The final"),
      h(
        "dl.score",
        { role: "status", "aria-label": "Games won" },
        players.map(({ label, wins }) => h("div", h("dt", h("bdi", label)), h("dd", wins))),
      ),
      draws > 0 && h("p.note", counted(draws, "draw")),
      warning && h("p.warning.notice", warning),
      h("p.note.scoring", facts.tournament.final),
    ),
  );
}

/**
 * @param {App} app
 * @param {Tournament} tournament
 * @param {Content} wall
 */
function liveGames(app, tournament, wall) {
  return h(
    "section.boards",
    { "aria-label": "Live games", class: !app.model.live && "stale" },
    tournament.waiting_for_count ? waitNotice(app, tournament) : wall,
  );
}
