// Names in sentences, and in places too narrow for them.

import { h } from "./dom.js";

/**
 * Wrap a name for use in a sentence, so that a right-to-left one doesn't reorder the words around it.
 * @param {string} name
 */
export function isolated(name) {
  return /[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;
}

/**
 * A label, or words with labels in them, as the content of a `one-line` element. Tags are never shortened,
 * since they are what tells namesakes apart.
 * @param {string} text
 */
export function keepingTags(text) {
  return text.split(/( #\w{1,4}\b)/).map((part, index) => part && h(index % 2 ? "span" : "bdi.clip", part));
}

/**
 * A label on one line. A computer's level is left out where it doesn't fit.
 * @param {string} label
 */
export function clipped(label = "") {
  const computer = /^(Computer|CPU \d+)( \(\w+\))$/.exec(label);
  if (computer) return h("bdi.with-level", h("span.clip", computer[1]), h("span", computer[2]));
  const parts = keepingTags(label);
  return parts.length > 1 ? h("span.one-line.tagged", parts) : parts;
}

/**
 * A heading of one line. If it begins with one of the labels, that player's name is what gets shortened.
 * @param {string} text
 * @param {string[]} labels
 * @param {import("./dom.js").Props} props
 */
export function headline(text, labels, props = {}) {
  // One player's label may be the beginning of another's.
  const longestFirst = [...labels].sort((first, second) => second.length - first.length);
  const label = longestFirst.find((each) => text.startsWith(isolated(each))) ?? "";
  return h("h2.one-line", props, keepingTags(label), h("span", text.slice(isolated(label).length)));
}
