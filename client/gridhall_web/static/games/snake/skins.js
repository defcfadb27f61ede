// How each snake looks: its player's colour, made visible on the board and unlike the others.
// The window draws them by the same numbers.

export const NIGHT = "#0b0f1c";
export const WHITE = "#f1f5fc";
export const FLOOR = "#101729";
export const FLOOR_CHECK = "#141c31";

const STRIPES = [
  NIGHT,
  WHITE,
  "#c81e3c",
  "#1e46dc",
  "#fbc448",
  "#008246",
  "#aa32dc",
  "#6eafff",
  "#ff7a7a",
  "#4ade9c",
];
/** Colours nearer than this, as points of the RGB cube, are taken for each other at a glance. */
const ALIKE = 70;

/**
 * A `ringed` snake is the viewer's own. A `stripe` tells it from an earlier one of like colour.
 * @typedef {{colour: string, stripe?: string, ringed: boolean}} Skin
 */

/** @param {string} colour */
function channels(colour) {
  return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
}

/**
 * Return the colour that lies `share` of the way from `start` to `end`.
 * @param {string} start
 * @param {string} end
 * @param {number} share
 */
export function mix(start, end, share) {
  const to = channels(end);
  const mixed = channels(start).map((from, index) => Math.round(from + (to[index] - from) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** @param {string} colour */
function luminance(colour) {
  const [red, green, blue] = channels(colour).map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * @param {string} first
 * @param {string} second
 */
function isAlike(first, second) {
  const other = channels(second);
  return Math.hypot(...channels(first).map((value, index) => value - other[index])) < ALIKE;
}

/**
 * Return a colour, lightened just enough to have this contrast with the board.
 * @param {string} colour
 */
export function visible(colour, contrast = 3) {
  for (let step = 0; step < 25; step++) {
    const shade = mix(colour, WHITE, step / 25);
    if (luminance(shade) + 0.05 >= contrast * (luminance(FLOOR_CHECK) + 0.05)) return shade;
  }
  return WHITE;
}

/**
 * @param {string[]} colours By seat.
 * @param {number | null} [own] The viewer's seat.
 */
export function skinsFor(colours, own) {
  /** @type {Skin[]} */
  const made = [];
  for (const [seat, colour] of colours.map((each) => visible(each)).entries()) {
    const taken = made.filter((skin) => isAlike(skin.colour, colour)).map((skin) => skin.stripe);
    const free = STRIPES.find((stripe) => !taken.includes(stripe) && !isAlike(stripe, colour));
    made.push({
      colour,
      stripe: taken.includes(undefined) ? (free ?? NIGHT) : undefined,
      ringed: seat === own,
    });
  }
  return made;
}

/**
 * Return the look of a dead snake, of which this share is still to be seen.
 * @param {Skin} skin
 * @param {number} share
 * @returns {Skin}
 */
export function faded({ colour, stripe }, share) {
  return { colour: mix(FLOOR, colour, share), stripe: stripe && mix(FLOOR, stripe, share), ringed: false };
}
