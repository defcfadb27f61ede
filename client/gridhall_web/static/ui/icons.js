// The window's icons: lines on a grid of 24.

import { h } from "./dom.js";

const SPEAKER = "M3 9.5h4L12 5v14l-5-4.5H3z";
const PATHS = {
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
  play: "M8 5l11 7-11 7z",
  pause: "M8.5 5v14M15.5 5v14",
  X: "M6 6l12 12M18 6L6 18",
  O: "M12 4.5a7.5 7.5 0 1 0 .01 0",
  plus: "M12 5v14M5 12h14",
  tick: "M5 13l5 5 9-11",
  sound: `${SPEAKER}M15.5 9a4.5 4.5 0 0 1 0 6M19 6a9 9 0 0 1 0 12`,
  silent: `${SPEAKER}M16.5 9.5l5 5m0-5l-5 5`,
  screen: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  share: "M12 15V3M8 7l4-4 4 4M7 11H5v10h14V11h-2",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  eye: "M2 12c5-8 15-8 20 0c-5 8-15 8-20 0M12 10a2 2 0 1 0 .01 0",
  people:
    "M9 4.5a3.5 3.5 0 1 0 .01 0M2.5 21a6.5 6.5 0 0 1 13 0M17 4.7a3.5 3.5 0 0 1 0 6.6M18 15.3a6 6 0 0 1 4 5.7",
  robot: "M4 8h16v12H4zM12 8V4M9 13v2M15 13v2",
  signal: "M3 8.3a14 14 0 0 1 18 0M6 12a9.3 9.3 0 0 1 12 0M9 15.5a4.6 4.6 0 0 1 6 0M12 19v.1",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM12 15v5M8 20h8M6 5a3 3 0 0 0 0 6M18 5a3 3 0 0 1 0 6",
  save: "M12 4v11M7 10l5 5 5-5M4 17v3h16v-3",
  chat: "M4 5h16v11h-9l-5 4v-4H4z",
  bolt: "M13 3L5 14h6l-1 7 9-11h-6z",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  flag: "M6 21V4h13l-3 4.5 3 4.5H6",
  more: "M5 12h.1M12 12h.1M19 12h.1",
  shield: "M12 3l7 3v5c0 5-3 8-7 10-4-2-7-5-7-10V6z",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * An icon is hidden from screen readers, unless it has a label.
 * @param {IconName} name
 * @param {string} [label]
 */
export function icon(name, label) {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return h(
    "svg.icon",
    { class: `icon-${name}`, viewBox: "0 0 24 24", ...meaning },
    h("path", { d: PATHS[name] }),
  );
}
