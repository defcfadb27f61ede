// The entrants: as names before a tournament, and as a table once it has begun.

import { mayModerate, moderate } from "../owner/player.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { clipped } from "../ui/names.js";
import { button } from "../ui/widgets.js";
import { manageEntrant } from "./organiser.js";
import { forfeits } from "./words.js";

/** @type {Record<string, string>} */
const STATUSES = { break: "on a break", away: "away", left: "left" };
/**
 * Live boards redraw the page many times between two changes of the standings, which may be 500 lines long.
 * @type {WeakMap<Tournament, Content>}
 */
const made = new WeakMap();

/**
 * @param {App} app
 * @param {Tournament} tournament
 * @param {(line: Standing) => void} [choose] What a click on a name does. By default it is for managing.
 */
export function entrants(app, tournament, choose) {
  // A choice belongs to one page, so it can't be kept with the tournament.
  if (choose) return list(app, tournament, choose);
  if (!made.has(tournament)) made.set(tournament, list(app, tournament));
  return made.get(tournament);
}

/**
 * Return the action that opens an entrant's controls, if we may use any.
 * @param {App} app
 * @param {Standing} line
 */
export function managing(app, line) {
  if (app.model.isOrganiser) return () => manageEntrant(app, line);
  return mayModerate(app, line.player) ? () => moderate(app, line.player) : null;
}

/**
 * @param {App} app
 * @param {Tournament} tournament
 * @param {(line: Standing) => void} [choose]
 */
function list(app, { standings, you, phase, entrants: count }, choose) {
  const lines =
    !you || standings.some((line) => line.player === you.player) ? standings : [...standings, you];
  /** @param {Standing} line */
  function name(line) {
    const content = [clipped(line.label), line.bot && icon("robot", "bot")];
    const action = choose ? () => choose(line) : managing(app, line);
    return action ? button(content, action, { class: "name" }) : h("span.name", content);
  }
  const more = count > lines.length && h("p.note", `and ${count - lines.length} more`);
  if (phase === "waiting") {
    // The newest come first, so that they are in sight however many there are.
    const present = lines.filter((line) => line.status !== "left").reverse();
    const chips = present.map((line) =>
      h("li", { key: line.player, class: line.status === "away" && "away" }, name(line)),
    );
    return [h("ul.chips", { class: present.length > 16 && "many" }, chips), more];
  }
  // A status takes the place of the results, since beside the name it would cut that short.
  const record = (/** @type {Standing} */ line) =>
    (phase === "running" && STATUSES[line.status]) || `${line.wins}·${line.draws}·${line.losses}`;
  const rows = lines.map((line) =>
    h(
      "tr",
      { key: line.player, class: line.player === you?.player && "mine" },
      h("td.rank", { "data-rank": line.points ? line.rank : null }, line.rank),
      h("td", name(line), forfeits(line) && h("small.note", forfeits(line))),
      h("td.note", record(line)),
      h("td.points", line.points),
    ),
  );
  const heads = ["#", `Players: ${count}`, h("abbr", { title: "Wins, draws and losses" }, "W·D·L"), "Pts"];
  return [
    h(
      "table.standings",
      h(
        "thead",
        h(
          "tr",
          heads.map((head) => h("th.caption", head)),
        ),
      ),
      h("tbody", rows),
    ),
    more,
  ];
}
