// Drawing the parts of a Snake board. The context's unit is one cell, and (0, 0) is the middle of the first.

import { FLOOR, FLOOR_CHECK, mix, NIGHT, WHITE } from "./skins.js";

/** @typedef {CanvasRenderingContext2D} Context */
/** @typedef {import("./skins.js").Skin} Skin */

/** @type {Record<Direction, Point>} */
export const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/** In cells from the head. */
export const PULSE_REACH = 3.5;
export const HALO_REACH = 1.5;
export const BEAN = "#ff5c6a";
/** Three curved lines: colour, radius, the angles at which it begins and ends, and width. */
const BEAN_LINES = /** @type {const} */ ([
  [mix(BEAN, NIGHT, 0.3), 0.33, 3.14, 4.71, 0.46],
  [BEAN, 0.36, 3.19, 4.68, 0.38],
  [mix(BEAN, WHITE, 0.85), 0.44, 3.58, 4.1, 0.1],
]);

/**
 * Measure in cells of this many pixels from here on.
 * @param {Context} context
 * @param {number} cell
 */
export function useCells(context, cell) {
  context.setTransform(cell, 0, 0, cell, cell / 2, cell / 2);
  context.lineCap = context.lineJoin = "round";
}

/**
 * @param {Context} context
 * @param {number} width
 * @param {number} height
 */
export function paintFloor(context, width, height) {
  context.fillStyle = FLOOR;
  context.fillRect(-0.5, -0.5, width, height);
  context.fillStyle = FLOOR_CHECK;
  for (let y = 0; y < height; y++) {
    for (let x = y % 2; x < width; x += 2) context.fillRect(x - 0.5, y - 0.5, 1, 1);
  }
}

/** @param {Context} context That of a canvas of one cell. */
export function paintBean(context) {
  for (const [colour, radius, start, end, width] of BEAN_LINES) {
    context.beginPath();
    context.arc(0.2, 0.2, radius, start, end);
    stroke(context, colour, width);
  }
}

/**
 * @param {Context} context
 * @param {Point[][]} lines Stretches of the body.
 * @param {Skin} skin
 */
export function paintBody(context, lines, { colour, stripe, ringed }) {
  if (!lines.length) return;
  context.beginPath();
  for (const line of lines) {
    context.moveTo(...line[0]);
    for (let index = 1; index < line.length; index++) {
      const [before, [x, y], after] = [line[index - 1], line[index], line[index + 1]];
      const isStraight =
        after && ((before[0] === x && after[0] === x) || (before[1] === y && after[1] === y));
      if (!isStraight) context.lineTo(x, y);
    }
  }
  if (ringed) {
    stroke(context, WHITE, 0.96);
    stroke(context, NIGHT, 0.8);
  }
  stroke(context, colour, ringed ? 0.71 : 0.74);
  stroke(context, stripe ?? mix(colour, WHITE, 0.22), stripe ? 0.24 : 0.3);
}

/**
 * @param {Context} context
 * @param {Point} place
 * @param {Point} ahead A step in the direction that it looks.
 * @param {Skin} skin
 */
export function paintHead(context, [x, y], [dx, dy], { colour, ringed }, alive = true) {
  if (ringed) {
    disc(context, x, y, 0.65, WHITE);
    disc(context, x, y, 0.56, NIGHT);
  }
  disc(context, x, y, ringed ? 0.51 : 0.53, colour);
  for (const side of [0.234, -0.234]) {
    const [eyeX, eyeY] = [x + dx * 0.117 - dy * side, y + dy * 0.117 + dx * side];
    if (alive) {
      disc(context, eyeX, eyeY, 0.215, mix(colour, NIGHT, 0.55));
      disc(context, eyeX, eyeY, 0.19, WHITE);
      disc(context, eyeX + dx * 0.06, eyeY + dy * 0.06, 0.11, NIGHT);
      continue;
    }
    context.beginPath();
    for (const slant of [0.09, -0.09]) {
      context.moveTo(eyeX - 0.09, eyeY - slant);
      context.lineTo(eyeX + 0.09, eyeY + slant);
    }
    stroke(context, mix(colour, WHITE, 0.6), 0.08);
  }
}

/**
 * An arrow beside a head, which shows at once that a key was pressed.
 * @param {Context} context
 * @param {Point} head
 * @param {Direction} direction
 */
export function paintArrow(context, [x, y], direction) {
  const [dx, dy] = STEPS[direction];
  context.beginPath();
  context.moveTo(x + dx * 0.9 - dy * 0.3, y + dy * 0.9 + dx * 0.3);
  context.lineTo(x + dx * 1.2, y + dy * 1.2);
  context.lineTo(x + dx * 0.9 + dy * 0.3, y + dy * 0.9 - dx * 0.3);
  stroke(context, WHITE, 0.12);
}

/**
 * A light on the floor, by which a player finds their snake in a crowd.
 * @param {Context} context
 * @param {Point} head
 */
export function paintHalo(context, [x, y]) {
  disc(context, x, y, HALO_REACH, `${WHITE}30`);
  stroke(context, `${WHITE}80`, 0.07);
}

/**
 * A ring that closes in on a head, and so leads the eye there.
 * @param {Context} context
 * @param {Point} head
 * @param {number} share Of its full width.
 */
export function paintPulse(context, [x, y], share) {
  context.beginPath();
  context.arc(x, y, 1 + (PULSE_REACH - 1.2) * share, 0, 2 * Math.PI);
  stroke(context, WHITE, 0.3 - 0.2 * share);
}

/**
 * Return the most that a name may take, in heights of a letter.
 * @param {string} name
 */
export function nameWidth(name) {
  return Math.min(name.length, 9);
}

/**
 * A name over a head, or under it at the top of the board. This one is measured in pixels.
 * @param {Context} context
 * @param {string} name
 * @param {Point} head
 * @param {Skin} skin
 * @param {number} cell
 * @param {number} size Of the letters.
 */
export function paintName(context, name, [x, y], { colour, ringed }, cell, size) {
  context.save();
  context.resetTransform();
  context.font = `700 ${size}px "Source Sans Pro", system-ui, sans-serif`;
  const width = Math.min(context.measureText(name).width, size * nameWidth(name)) + size * 0.2;
  const reach = cell * 0.7 + size * 0.9;
  const edge = width / 2 + size * 0.7;
  const middle = Math.max(edge, Math.min((x + 0.5) * cell, context.canvas.width - edge));
  const top = (y + 0.5) * cell + ((y + 0.5) * cell > reach + size ? -reach : reach);
  context.beginPath();
  context.moveTo(middle - width / 2, top);
  context.lineTo(middle + width / 2, top);
  stroke(context, ringed ? WHITE : `${NIGHT}cc`, size * 1.4);
  context.fillStyle = ringed ? NIGHT : mix(colour, WHITE, 0.35);
  context.textAlign = "center";
  context.fillText(name, middle, top + size * 0.35, width);
  context.restore();
}

/**
 * @param {Context} context
 * @param {string} colour
 * @param {number} width
 */
function stroke(context, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

/**
 * @param {Context} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} colour
 */
function disc(context, x, y, radius, colour) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
}
