// Tic Tac Toe, as the rest of the page knows it.

import { icon } from "../../ui/icons.js";
import { optionRow } from "../../ui/widgets.js";
import { paper, stateOf } from "./paper.js";
import { ReviewPage } from "./review.js";
import { TicTacToeTable } from "./table.js";

const CLOCK = optionRow("Clock", "turn_seconds", { Off: 0, "10 s": 10, "30 s": 30, "60 s": 60 });
const STEP = optionRow("Computer", "step", { "Moves by itself": false, "Step by step": true });

/**
 * Return the option's value for each mark. `mark` is that of seat 0, and `first` is for round 1.
 * @param {number} swaps
 * @returns {Record<string, string>}
 */
function marks(swaps) {
  return swaps % 2 ? { X: "O", O: "X" } : { X: "X", O: "O" };
}

/** @param {{seat: number | null, rounds: number}} room */
function markRows({ seat, rounds }) {
  return [
    optionRow(seat === null ? "First seat" : "Your mark", "mark", marks(seat ?? 0)),
    optionRow("Who starts", "first", { ...marks(rounds), "Coin toss": "random" }),
  ];
}

const NEW_ROOM = markRows({ seat: 0, rounds: 0 });

/** @type {Game} */
export const ticTacToe = {
  name: "tictactoe",
  blurb: "Three of your marks in a row win.",
  coloured: false,
  picture: () => paper({ board: "XO.OX.O.X", line: [0, 4, 8] }),
  rows: {
    computer: [...NEW_ROOM, STEP, CLOCK],
    tournament: [optionRow("Clock", "turn_seconds", { "10 s": 10, "20 s": 20, "30 s": 30, "60 s": 60 })],
    room: [...NEW_ROOM, CLOCK],
  },
  changeRows: (room) => [...markRows(room), CLOCK],
  defaults: (mode) =>
    mode === "tournament"
      ? { turn_seconds: 20 }
      : { mark: "X", first: "random", step: false, turn_seconds: 0 },
  // Without a clock, a stranger who walks away holds the room for good.
  amongStrangers: ({ turn_seconds }) => (turn_seconds ? {} : { turn_seconds: 60 }),
  review: (app, scene, back) => new ReviewPage(app, scene, back),
  summary: ({ options: { first, turn_seconds }, rounds }) => [
    first === "random" ? "Coin toss" : `${marks(rounds)[String(first)]} starts`,
    turn_seconds ? `${turn_seconds} seconds a move` : "no clock",
  ],
  badge: (seat, _, options) => icon((options.mark === "X") === (seat === 0) ? "X" : "O"),
  board: ({ snapshot }) => paper(stateOf(snapshot)),
  frameMs: () => 900,
  table: (app, room, snapshot) => new TicTacToeTable(app, room, snapshot),
};
