// Tic Tac Toe, as the rest of the page knows it.

import { icon } from "../../ui/icons.js";
import { paper, stateOf } from "./paper.js";
import { ReviewPage } from "./review.js";
import { TicTacToeTable } from "./table.js";

/** @type {Game} */
export const ticTacToe = {
  name: "tictactoe",
  blurb: "Three of your marks in a row win.",
  picture: () => paper({ board: "XO.OX.O.X", line: [0, 4, 8] }),
  review: (app, id) => new ReviewPage(app, id),
  badge: (seat, _, options) => icon((options.mark === "X") === (seat === 0) ? "X" : "O"),
  board: ({ snapshot }) => paper(stateOf(snapshot)),
  sides: (snapshot) => stateOf(snapshot).marks,
  frameMs: () => 900,
  standing(snapshot) {
    const { marks, turn } = stateOf(snapshot);
    const places = marks.map((mark, seat) => ({
      seat,
      place: 1,
      isActive: seat === turn,
      badge: () => icon(mark),
    }));
    return { places };
  },
  table: (app, room, snapshot) => new TicTacToeTable(app, room, snapshot),
};
