// Snake, as the rest of the page knows it.

import { optionRow } from "../../ui/widgets.js";
import { snakeBoard, stateOf } from "./board.js";
import { portrait } from "./portrait.js";
import { SnakeTable } from "./table.js";

const SPEED = optionRow("Speed", "tick_rate", { Gentle: 3, Slow: 5, Normal: 8, Fast: 12 });
const PACE = optionRow("Pace", "speed_up", { "Speeds up": true, Steady: false });
const BEANS = optionRow("Beans", "beans", [1, 2, 4, 8, 16]);
const HUNGER = optionRow("Hunger", "hunger", { Off: 0, "200 moves": 200, "100 moves": 100 });
const LATE = optionRow("Late turns", "late_turns", { Count: true, "Don't count": false });
const SMALL = { width: 20, height: 16 };
const MEDIUM = { width: 32, height: 24 };
/** @type {OptionRow} */
const BOARD = {
  title: "Board",
  choices: [
    ["Small", SMALL],
    ["Medium", MEDIUM],
    ["Large", { width: 48, height: 36 }],
    ["Huge", { width: 64, height: 48 }],
  ],
};
const PHONE = matchMedia("(max-width: 500px), (max-height: 500px)");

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
  coloured: true,
  picture: () => snakeBoard({ snapshot: PICTURE, players: [], seat: 0 }),
  rows: {
    computer: [SPEED, BOARD, PACE],
    alone: [SPEED, BOARD, PACE, BEANS, HUNGER],
    tournament: [SPEED, BOARD],
    room: [SPEED, BOARD, PACE],
  },
  changeRows: () => [...(snake.rows.room ?? []), BEANS, HUNGER, LATE],
  notes: {
    alone:
      "A round counts for the leaderboard on the medium board with one bean, speeding up from normal or fast.",
  },
  defaults: (mode) => ({
    tick_rate: 8,
    speed_up: true,
    // On a phone, the cells of a larger board are hard to see.
    ...((PHONE.matches && mode === "computer") || mode === "tournament" ? SMALL : MEDIUM),
    ...(mode === "alone" && { beans: 1, hunger: 0 }),
  }),
  summary: ({ options: { width, height, tick_rate, speed_up, hunger } }) => [
    `${width}×${height}`,
    `${tick_rate} moves a second`,
    ...(speed_up ? ["speeds up"] : []),
    ...(hunger ? ["hunger"] : []),
  ],
  badge: (seat, colours) => portrait(colours, seat),
  board: snakeBoard,
  frameMs: (snapshot) => stateOf(snapshot).tick_ms,
  table: (app, _, snapshot) => new SnakeTable(app, snapshot),
};
