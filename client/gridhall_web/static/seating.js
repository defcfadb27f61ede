// Who sits where, and in what colour.

import { facts } from "./facts.js";

/**
 * @template {{seat: number}} Seated
 * @param {Seated[]} players
 */
export function bySeat(players) {
  return new Map(players.map((each) => [each.seat, each]));
}

/**
 * Return the colours of so many seats. An empty one has its usual colour.
 * @param {Scene["players"]} players
 * @param {number} seats
 */
export function coloursOf(players, seats) {
  return facts.seat_colours.slice(0, seats).map((usual, seat) => players.get(seat)?.colour ?? usual);
}
