// Paints one frame of a Snake board over the last.

import {
  HALO_REACH,
  nameWidth,
  PULSE_REACH,
  paintArrow,
  paintBody,
  paintHalo,
  paintHead,
  paintName,
  paintPulse,
  STEPS,
  useCells,
} from "./paint.js";

const BEAN_LOOK = 0.5;

/**
 * A snake as this frame shows it.
 * @typedef {object} Drawn
 * @property {number} seat
 * @property {boolean} alive
 * @property {Direction} heading
 * @property {Point[]} line
 * @property {import("./skins.js").Skin} skin
 * @property {number} opacity
 * @property {boolean} hasHalo
 * @property {string} [name]
 * @property {number} [pulse] How wide the ring is that closes in on a snake that has returned, up to 1.
 * @property {Direction} [arrow]
 */

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{floor: HTMLCanvasElement, bean: HTMLCanvasElement, cell: number, nameSize: number, origin: Point, view: import("./camera.js").Box, damage: import("./damage.js").Damage}} board
 * @param {Point[]} food
 * @param {Drawn[]} snakes
 */
export function paintFrame(context, { floor, bean, cell, view, origin, nameSize, damage }, food, snakes) {
  damage.nextFrame(view);
  for (const place of food) damage.note(place, BEAN_LOOK);
  for (const { line, seat, opacity, name, arrow, pulse, hasHalo } of snakes) {
    damage.noteLine(line, 1 + seat + 32 * Math.round(opacity * 255));
    damage.noteMoving(line[0], hasHalo ? HALO_REACH : arrow ? 1 : 0.5);
    if (pulse) damage.noteMoving(line[0], PULSE_REACH);
    if (name)
      damage.noteMoving(line[0], (nameSize * (nameWidth(name) + 2)) / cell, (nameSize * 2) / cell + 1);
  }
  useCells(context, cell);
  context.translate(-origin[0], -origin[1]);
  context.save();
  context.beginPath();
  for (const [x, y, width, height] of damage.boxes()) {
    const box = /** @type {const} */ ([x - 0.5, y - 0.5, width, height]);
    context.drawImage(floor, x * cell, y * cell, width * cell, height * cell, ...box);
    context.rect(...box);
  }
  context.clip();
  const living = snakes.filter(({ alive }) => alive);
  for (const { line, skin, heading, opacity } of snakes.filter(({ alive }) => !alive)) {
    context.globalAlpha = opacity;
    paintBody(context, damage.partsOf(line), skin);
    paintHead(context, line[0], STEPS[heading], skin, false);
  }
  context.globalAlpha = 1;
  for (const { line, hasHalo } of living) if (hasHalo) paintHalo(context, line[0]);
  for (const place of food)
    if (damage.has(place)) context.drawImage(bean, place[0] - 0.5, place[1] - 0.5, 1, 1);
  for (const { line, skin } of living) paintBody(context, damage.partsOf(line), skin);
  for (const { line, skin, heading, arrow, pulse } of living) {
    if (pulse) paintPulse(context, line[0], pulse);
    if (damage.isNearView(line[0])) paintHead(context, line[0], STEPS[heading], skin);
    if (arrow) paintArrow(context, line[0], arrow);
  }
  for (const { line, skin, name } of living)
    if (name && damage.isNearView(line[0]))
      paintName(context, name, [line[0][0] - origin[0], line[0][1] - origin[1]], skin, cell, nameSize);
  context.restore();
}
