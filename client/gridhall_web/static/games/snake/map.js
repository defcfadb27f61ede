// The small map of a board that is only partly in view.

import { cellsOf } from "./glide.js";
import { BEAN } from "./paint.js";
import { WHITE } from "./skins.js";

const CELL = 3;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {SnakeState} state
 * @param {import("./skins.js").Skin[]} skins
 * @param {import("./camera.js").Box} view
 */
export function paintMap(canvas, { width, height, food, snakes }, skins, { left, top, right, bottom }) {
  if (canvas.width !== width * CELL) canvas.width = width * CELL;
  if (canvas.height !== height * CELL) canvas.height = height * CELL;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(CELL, 0, 0, CELL, 0, 0);
  context.clearRect(0, 0, width, height);
  context.fillStyle = `${WHITE}22`;
  context.fillRect(left, top, right - left, bottom - top);
  context.fillStyle = BEAN;
  for (const [x, y] of food) context.fillRect(x, y, 1, 1);
  for (const [seat, snake] of snakes.entries()) {
    const { colour, ringed } = skins[seat];
    context.fillStyle = ringed ? WHITE : colour;
    if (snake.alive) for (const [x, y] of cellsOf(snake)) context.fillRect(x, y, 1, 1);
    if (!ringed) continue;
    const [x, y] = snake.head;
    context.fillRect(x - 0.5, y - 0.5, 2, 2);
    // The map makes way for a head that nears its corner.
    const across = (x - left) / (right - left);
    if ((y - top) / (bottom - top) < 0.4 && Math.abs(across - 0.5) > 0.1)
      canvas.classList.toggle("left", across > 0.5);
  }
}
