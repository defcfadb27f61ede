// Who leads, and how each snake ended.

import { describe } from "../../facts.js";
import { nameTag } from "../../room/news.js";
import { coloursOf } from "../../seating.js";
import { h } from "../../ui/dom.js";
import { isolated } from "../../ui/names.js";
import { figures } from "../../ui/widgets.js";
import { filled } from "../../ui/words.js";
import { portrait } from "./portrait.js";

/**
 * A snake that gives up between two ticks has the same score as one that crashes at the second.
 * @type {Record<string, number>}
 */
const GAVE_UP = { resigned: -0.5, left: -0.25 };

/** @param {SnakeBody} snake */
export function lengthOf(snake) {
  return snake.path.length + 1;
}

/**
 * Return the time that a free-for-all has left, or null for any other round.
 * @param {SnakeState} state
 */
export function msLeft({ ticks_left, tick_ms }) {
  return typeof ticks_left === "number" ? ticks_left * tick_ms : null;
}

/** @param {SnakeState} state */
export function isFreeForAll(state) {
  return msLeft(state) !== null;
}

/**
 * Return the seats with their places, best first: by points, or the living by length and then the dead by moves.
 * @param {SnakeState} state
 */
export function ranking(state) {
  const merits = state.snakes.map((snake) => {
    if (isFreeForAll(state)) return snake.score;
    return snake.alive ? 1e9 + lengthOf(snake) : snake.score + (GAVE_UP[snake.cause ?? ""] ?? 0);
  });
  const places = merits.map((merit, seat) => ({
    seat,
    place: 1 + merits.filter((rival) => rival > merit).length,
    score: state.snakes[seat].score,
  }));
  return places.sort((first, second) => first.place - second.place);
}

/**
 * Say what happened to a dead snake, as in "hit the wall".
 * @param {Model} model
 * @param {SnakeBody} snake
 * @param {boolean} isOwn
 */
export function fate(model, { cause, hit }, isOwn) {
  let rival = "another snake";
  if (typeof hit === "number") rival = hit === model.seat ? "you" : isolated(model.nameOf(hit));
  return filled(describe("snake").causes[cause ?? ""] ?? "", { own: isOwn ? "your" : "their", rival });
}

/**
 * Our own figures, and the players in order.
 * @param {Model} model
 * @param {SnakeState} state
 * @param {number | null} best Our longest snake before this round.
 */
export function roster(model, state, best) {
  const own = state.snakes[model.seat ?? -1];
  const colours = coloursOf(model.players, state.snakes.length);
  const ours = own && {
    Length: lengthOf(own),
    Best: best === null ? "–" : Math.max(best, lengthOf(own)),
    Moves: own.score,
  };
  const full = Number(model.room?.options.hunger);
  // A tournament's game has a room of its own, and alone there is nobody to beat.
  const hasTally = !model.room?.tournament && state.snakes.length > 1;
  const rows = ranking(state).map(({ seat }) => {
    const snake = state.snakes[seat];
    const player = model.players.get(seat);
    const grace = player ? model.graceOf(player) : null;
    const note = grace === null ? fate(model, snake, seat === model.seat) : `away ${grace} s`;
    const share = snake.alive && full ? (snake.hunger ?? full) / full : null;
    return h(
      "li",
      { key: seat, class: !snake.alive && "out" },
      portrait(colours, seat, { own: seat === model.seat, alive: snake.alive }),
      h(
        "div.grow",
        nameTag(player),
        note && h("small.note", note),
        share !== null &&
          h("span.meter", { title: "Hunger", class: share < 0.25 && "low", style: { "--share": share } }),
      ),
      h("span.length", lengthOf(snake)),
      hasTally && h("span.wins", player?.wins ?? 0),
    );
  });
  return h(
    "section.panel.players",
    { "aria-label": "Players", class: rows.length > 4 ? "crowd" : rows.length === 1 && own && "alone" },
    ours && figures(ours),
    h("p.caption.heads", h("span.grow", "Players"), h("span", "Length"), hasTally && h("span.wins", "Wins")),
    h("ol", rows),
  );
}
