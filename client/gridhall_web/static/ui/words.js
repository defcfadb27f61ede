// Sentences that several screens say.

import { isolated } from "./names.js";

export const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" })
  .format;

/**
 * Fill in each `{name}` of one of the server's sentences.
 * @param {string} words
 * @param {Options} values
 */
export function filled(words, values) {
  return words.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * Return `1 move` or `2,000 moves`.
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Return a time that is left, as `2:05`.
 * @param {number} ms
 */
export function minutes(ms) {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {string[]} names */
export function listed(names) {
  return new Intl.ListFormat("en-GB").format(names.map(isolated));
}

/**
 * Say who won, speaking to the seat that is `mine`.
 * @param {Outcome} outcome
 * @param {(seat: number) => string} nameOf
 * @param {number | null} mine
 */
export function verdict({ winner, reason }, nameOf, mine) {
  if (winner === null && reason === "left") return "Broken off";
  if (winner === null) return ["died", "resigned"].includes(reason) ? "Game over" : "A draw";
  return winner === mine ? "You win!" : `${isolated(nameOf(winner))} wins`;
}
