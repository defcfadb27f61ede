// What a TV shows of a room: who has come, the round, and then the podium and the evening's tally.

import { describe } from "../facts.js";
import { gameNamed, isKnown } from "../games/index.js";
import { nextRoundNote } from "../room/news.js";
import { coloursOf } from "../seating.js";
import { h } from "../ui/dom.js";
import { entryPanel } from "../ui/entry.js";
import { icon } from "../ui/icons.js";
import { clipped, isolated } from "../ui/names.js";
import { podium } from "../ui/podium.js";
import { counted, minutes, verdict } from "../ui/words.js";

const LEADERS = 8;
/** More would not fit the screen. */
const MOST_IN_TALLY = 36;

/**
 * @param {App} app
 * @param {Room} room
 */
export function roomView(app, room) {
  const { snapshot, live } = app.model;
  if (!isKnown(room.game)) return h("main.tv.splash", h("h1", "This page can't show that game."));
  if (room.starts_ms !== null || app.model.clock) app.redrawIn(250);
  return h(
    "main.tv",
    { class: snapshot ? "round" : "gathering", onclick: fillScreen },
    entryPanel(room),
    snapshot ? round(app.model, room, snapshot) : gathering(app.model, room),
    !live && h("p.panel.warning.offline", { role: "alert" }, "Reconnecting… This screen is not live."),
  );
}

function fillScreen() {
  if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}

/**
 * @param {Model} model
 * @param {Room} room
 */
function gathering(model, room) {
  const people = [...room.players, ...room.watchers.filter((each) => each.in_line)];
  return h(
    "section.panel.stack",
    h("h1", `${describe(room.game).title} · ${counted(people.length, "player")}`),
    tally(room),
    nextRoundNote(model),
  );
}

/**
 * @param {Model} model
 * @param {Room} room
 * @param {Snapshot} snapshot
 */
function round(model, room, snapshot) {
  const game = gameNamed(room.game);
  const { players } = model;
  const labelOf = (/** @type {number} */ seat) => players.get(seat)?.label ?? "";
  const { places, unit } = game.standing(snapshot, coloursOf(players, room.seats));
  const leaders = places
    .slice(0, LEADERS)
    .map(({ seat, score, badge, isActive }) =>
      h(
        "li",
        { key: seat, class: !(isActive || snapshot.outcome) && "note" },
        badge(),
        clipped(labelOf(seat)),
        h("strong", score),
      ),
    );
  const lines = places.map(({ seat, place, score = 0 }) => ({
    label: labelOf(seat),
    rank: place,
    points: score,
  }));
  const mover = unit ? undefined : places.find(({ isActive }) => isActive)?.seat;
  // Without scores, the last position says more than a podium would.
  const hasPodium = snapshot.outcome && unit;
  return [
    hasPodium
      ? h("section.finale", podium(lines, unit), tally(room))
      : h("div.board", game.board({ snapshot, players, showNames: true })),
    h("section.panel.time", headline(model, snapshot, game.msLeft?.(snapshot) ?? model.clock, mover)),
    h("section.panel.side", h("ol.leaders", { "aria-label": "Leaders" }, leaders), !unit && tally(room)),
  ];
}

/**
 * The time, or what stands in for it.
 * @param {Model} model
 * @param {Snapshot} snapshot
 * @param {number | null} left The time that the round or the turn has left.
 * @param {number | undefined} mover The seat whose turn it is, if the players take turns.
 */
function headline(model, { outcome, phase, round }, left, mover) {
  const words = (/** @type {string} */ text) => h("p.clock.words", text);
  if (outcome) return [words(verdict(outcome, (seat) => model.nameOf(seat), null)), nextRoundNote(model)];
  if (phase === "paused") return words("Paused");
  if (phase === "countdown") return words(`Starting in ${Math.max(1, Math.ceil((model.clock ?? 0) / 1000))}`);
  return [
    mover !== undefined && words(`${isolated(model.nameOf(mover))}’s turn`),
    left === null
      ? mover === undefined && words(`Round ${round}`)
      : h("p.clock", { role: "timer" }, minutes(left)),
  ];
}

/**
 * Everybody's wins in this room. Few of a crowd ever win, so a free-for-all goes by the points of all its rounds.
 * @param {Room} room
 */
function tally({ players, watchers, points }) {
  const pointsOf = (/** @type {{player: string}} */ { player }) => points[player] ?? 0;
  const people = [...players, ...watchers.filter((each) => each.in_line || each.wins || pointsOf(each))];
  const hasPoints = people.some(pointsOf);
  const rows = people
    .sort((first, second) => pointsOf(second) - pointsOf(first) || second.wins - first.wins)
    .slice(0, MOST_IN_TALLY)
    .map(({ player, label, wins }) =>
      h(
        "li",
        { key: player },
        clipped(label),
        wins > 0 && h("strong.warning", icon("cup", "wins"), (wins > 1 || !hasPoints) && wins),
        hasPoints && h("strong", pointsOf({ player })),
      ),
    );
  return h(
    "div.evening",
    { class: people.length > 12 && "many" },
    (hasPoints || people.some((each) => each.wins)) &&
      h("h2.caption", hasPoints ? "Points in all rounds so far" : "Wins so far"),
    h("ol", rows),
    people.length > rows.length && h("p.note", `and ${people.length - rows.length} more`),
  );
}
