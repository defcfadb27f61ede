// Names in sentences.

/**
 * Wrap a name for use in a sentence, so that a right-to-left one doesn't reorder the words around it.
 * @param {string} name
 */
export function isolated(name) {
  return /[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;
}
