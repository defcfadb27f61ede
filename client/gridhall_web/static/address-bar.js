// The tab's address and history. Each entry knows the paths of our entries before it.

import { ROOT } from "./storage.js";

/** Return the path in the address bar, without the server's prefix. */
export function pathNow() {
  return location.pathname.slice(ROOT.pathname.length) + location.hash;
}

/**
 * Return the parts of a path, such as `["replay", "1c97"]`, without what a chat has stuck to the end of a link.
 * @param {string} path
 */
export function partsOf(path) {
  const [kind, ...rest] = path.split("/").map((part) => /^#?[\w-]*/.exec(part)?.[0] ?? "");
  return [kind.toLowerCase(), ...rest.filter(Boolean)];
}

/**
 * Return the paths that Back leads through, the nearest last.
 * @returns {string[]}
 */
export function trail() {
  return history.state?.trail ?? [];
}

/** Whether this entry only repeats the one before it, as that of a room does once we have left. */
export function isRepeat() {
  return trail()[trail().length - 1] === pathNow();
}

/** @param {string} path */
export function replacePath(path) {
  history.replaceState(history.state, "", ROOT + path);
}

/** @param {string} path */
export function pushPath(path) {
  if (isRepeat()) replacePath(path);
  else history.pushState({ ...history.state, trail: [...trail(), pathNow()] }, "", ROOT + path);
}
