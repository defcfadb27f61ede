// A tournament as its organiser and its watchers see it: large enough for the back of a room.

import { publicLink } from "../facts.js";
import { describe } from "../games/index.js";
import { h } from "../ui/dom.js";
import { linkBox, qrCode, reachOf } from "../ui/share.js";
import { squareIn } from "../ui/square.js";
import { counted } from "../ui/words.js";
import { entrants } from "./standings.js";
import { waitNotice } from "./waiting.js";
import { BREAKS, FORMATS, remaining, SCORING } from "./words.js";

/** Return what to type into a browser, which tries https by itself. */
function address() {
  return publicLink("").replace(/^https:\/\/|\/$/g, "");
}

/**
 * @param {App} app
 * @param {Tournament} tournament
 */
export function beforeStart(app, tournament) {
  const { code, game, format, minutes, rounds, locked } = tournament;
  const link = publicLink(`r/${code}`);
  const length = minutes ? counted(minutes, "minute") : counted(rounds ?? 1, "round");
  return h(
    "main.before",
    h(
      "section.panel.entry",
      h("p.where", locked ? "Entry is locked." : ["Scan, or type the code at ", h("strong", address())]),
      h("p.code", code),
      squareIn("div.qr-space", qrCode(link)),
      reachOf(link) && h("p.warning", reachOf(link)),
      linkBox(app, link, tournament.name),
    ),
    h(
      "section.panel.stack",
      h("h2", { role: "status" }, counted(tournament.entrants, "player")),
      h("div.scrolls", { tabindex: 0, role: "group", "aria-label": "Players" }, entrants(app, tournament)),
      h("p.note", `${describe(game).title}, ${length}. ${FORMATS[format]} ${SCORING[format]}`),
    ),
  );
}

/**
 * @param {App} app
 * @param {Tournament} tournament
 * @param {Content} wall
 */
export function inPlay(app, tournament, wall) {
  const note = tournament.paused
    ? h("p.warning", "Pairing is paused")
    : !tournament.locked &&
      !tournament.ending &&
      h("p.note", "Join with ", h("strong.good", tournament.code), h("small", ` at ${address()}`));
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
      tournament.you?.break_reason && h("p.warning", BREAKS[tournament.you.break_reason]),
    ),
    h(
      "section.boards",
      { "aria-label": "Live games", class: !app.model.live && "stale" },
      tournament.waiting_for_count ? waitNotice(app, tournament) : wall,
    ),
    h(
      "section.panel.scrolls",
      { tabindex: 0, "aria-label": "Standings" },
      entrants(app, tournament),
      h("p.note.scoring", SCORING[tournament.format]),
    ),
  );
}
