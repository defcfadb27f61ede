// The Tic Tac Toe board: ink on paper. CSS draws each stroke when its element first appears.

import { h } from "../../ui/dom.js";
import { squareIn } from "../../ui/square.js";

/** Measured in cells. Lines bow and rings overshoot a little, as a hand's do. */
const GRID = [
  "M1.01 .06Q.97 1.5 .99 2.94",
  "M1.99 .05Q1.98 1.5 2.01 2.95",
  "M.06 1.01Q1.5 .96 2.95 .99",
  "M.05 1.99Q1.5 2.03 2.94 2.01",
];
/** @type {Record<string, string[]>} */
const MARKS = {
  X: ["M-.25 -.26Q.02 -.02 .26 .26", "M.25 -.27Q-.02 -.02 -.26 .26"],
  O: ["M.12 -.27C-.08 -.345 -.28 -.2 -.28 0S-.14 .285 0 .28S.265 .16 .26 -.01C.255 -.17 .14 -.27 -.03 -.255"],
};
export const FREE = ".";
/** The number that players know each place by, by its index into the board. */
export const KEYPAD = [7, 8, 9, 4, 5, 6, 1, 2, 3];
const ROWS = ["top", "middle", "bottom"];
const COLUMNS = ["left", "centre", "right"];

/** @param {Snapshot} snapshot */
export function stateOf(snapshot) {
  return /** @type {TicTacToeState} */ (snapshot.state);
}

/** @param {number} index */
export function placeName(index) {
  return index === 4 ? "centre" : `${ROWS[Math.floor(index / 3)]} ${COLUMNS[index % 3]}`;
}

/** @param {number} index */
function centre(index) {
  return [(index % 3) + 0.5, Math.floor(index / 3) + 0.5];
}

/** @param {number[]} line */
function highlight(line) {
  const [[x1, y1], [x2, y2]] = [centre(line[0]), centre(line[2])];
  const [dx, dy] = [(x2 - x1) * 0.14, (y2 - y1) * 0.14];
  return h("path.highlight", { d: `M${x1 - dx} ${y1 - dy}L${x2 + dx} ${y2 + dy}`, pathLength: 1 });
}

/**
 * @param {{board: string, line: number[] | null}} state
 * @param {Content} [over] What lies on the nine places. Without it, the board is a picture.
 */
export function paper({ board, line }, over) {
  const strokes = (/** @type {string[]} */ paths) => paths.map((d) => h("path", { d, pathLength: 1 }));
  const marks = [...board].map((mark, index) => {
    const props = { key: `${mark}${index}`, class: mark, transform: `translate(${centre(index)})` };
    return mark !== FREE && h("g", props, strokes(MARKS[mark]));
  });
  const said = [...board].flatMap((mark, index) => (mark === FREE ? [] : `${mark} ${placeName(index)}`));
  const meaning = over
    ? { "aria-hidden": true }
    : { role: "img", "aria-label": `Board: ${said.join(", ") || "empty"}` };
  const drawing = h(
    "svg",
    { viewBox: "-.2 -.2 3.4 3.4", ...meaning },
    line && highlight(line),
    h("g.grid", strokes(GRID)),
    marks,
  );
  return squareIn("div.desk", h("div.paper", drawing, over));
}
