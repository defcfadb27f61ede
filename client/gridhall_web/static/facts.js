// What the server wrote into the page about itself.

import { ROOT } from "./storage.js";

/**
 * @typedef {object} Description A game's `GameInfo`, which explains each field.
 * @property {GameName} name
 * @property {string} title
 * @property {number} most_seats
 * @property {[strategy: string, label: string][]} strategies From the easiest to the hardest.
 * @property {Received<"leaderboard">["board"][]} boards
 * @property {boolean} uses_colour
 * @property {Record<Mode | "change" | "bots", OptionRow[]>} menus
 * @property {Record<Mode | "phone" | "bots", Options>} presets
 * @property {Options} defaults
 * @property {Options} public_options
 * @property {Record<string, string>} endings
 * @property {Record<string, string>} causes
 * @property {Record<string, string>} merits
 * @property {string} ranking
 */

/**
 * @typedef {object} Facts
 * @property {string} name
 * @property {string | null} address Where others reach the server, if that is not where this page came from.
 * @property {string} release The version of the server that sent this page.
 * @property {Description[]} games
 * @property {string} default_name
 * @property {number} name_length
 * @property {number} chat_length
 * @property {string[]} seat_colours
 * @property {OptionRow} visibility
 * @property {{rows: Record<string, OptionRow>, preset: Options}
 *   & Record<"forfeits_if_ended" | "for_bots" | "final", string>
 *   & Record<"formats" | "scoring" | "breaks", Record<string, string>>} tournament
 */

/** @type {Facts} */
export const facts = JSON.parse(document.body.dataset.facts ?? "");

/** @param {GameName} name */
export function describe(name) {
  return /** @type {Description} */ (facts.games.find((game) => game.name === name));
}

/** @type {string | null} */
let publicAddress = null;

/** @param {string | null} url Where the host has opened the server to the internet, if they have. */
export function setPublicAddress(url) {
  publicAddress = url;
}

/**
 * Return a link for other people.
 * @param {string} path
 */
export function publicLink(path) {
  const address = publicAddress ?? facts.address;
  return address ? `${address}/${path}` : ROOT.href + path;
}
