// Snake, as the rest of the page knows it.

import { snakeBoard, stateOf } from "./board.js";
import { portrait } from "./portrait.js";
import { isFreeForAll, lengthOf, msLeft, ranking } from "./standing.js";
import { SnakeTable } from "./table.js";

/** @type {Snapshot} */
const PICTURE = {
  type: "snapshot",
  round: 1,
  seq: 1,
  phase: "playing",
  outcome: null,
  state: {
    game: "snake",
    tick: 0,
    tick_ms: 1,
    width: 9,
    height: 9,
    food: [
      [7, 1],
      [3, 6],
    ],
    snakes: [
      { head: [5, 1], heading: "right", path: "LLDDLLDDD", alive: true, score: 0 },
      { head: [5, 5], heading: "down", path: "UURRDDDDLLLL", alive: true, score: 0 },
    ],
  },
};

/** @type {Game} */
export const snake = {
  name: "snake",
  blurb: "Eat beans to grow. The last snake alive wins.",
  picture: () => snakeBoard({ snapshot: PICTURE, players: new Map(), seat: 0 }),
  badge: (seat, colours) => portrait(colours, seat),
  board: snakeBoard,
  frameMs: (snapshot) => stateOf(snapshot).tick_ms,
  msLeft: (snapshot) => msLeft(stateOf(snapshot)),
  standing(snapshot, colours) {
    const state = stateOf(snapshot);
    const hasPoints = isFreeForAll(state);
    const places = ranking(state).map(({ seat, place, score }) => ({
      seat,
      place,
      score: hasPoints || snapshot.outcome ? score : lengthOf(state.snakes[seat]),
      isActive: hasPoints || state.snakes[seat].alive,
      badge: () => portrait(colours, seat),
    }));
    return { places, unit: hasPoints ? "point" : "move" };
  },
  table: (app, _, snapshot) => new SnakeTable(app, snapshot),
};
