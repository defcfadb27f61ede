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
 * A label on one line. Only its name is shortened, since the tag is what tells namesakes apart.
 * A computer's level is left out where it doesn't fit.
 * @param {string} label
 */
export function clipped(label = "") {
  const computer = /^(Computer|CPU \d+)( \(\w+\))$/.exec(label);
  if (computer) return h("bdi.with-level", h("span.clip", computer[1]), h("span", computer[2]));
  const tag = / #\w+$/.exec(label);
  if (!tag) return h("bdi.clip", label);
  return h("span.one-line.tagged", h("bdi.clip", label.slice(0, tag.index)), h("span", tag[0]));
}
