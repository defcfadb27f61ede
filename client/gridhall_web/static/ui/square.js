// The largest square that fits a space. CSS could find it only with container units, which Safari 15 lacks.

import { h } from "./dom.js";

/**
 * A space that holds one square element in its middle. Styles can measure by its side, `--side`.
 * @param {string} selector
 * @param {Content} square
 */
export function squareIn(selector, square) {
  return h(`${selector}.square-space`, { mounted: measure }, square);
}

/** @param {HTMLElement} space */
function measure(space) {
  const observer = new ResizeObserver(([{ contentRect }]) => {
    space.style.setProperty("--side", `${Math.min(contentRect.width, contentRect.height)}px`);
  });
  observer.observe(space);
}
