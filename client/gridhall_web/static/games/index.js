// The games that this page can show. To add one, write its `Game` (types.d.ts) and list it here.

import { describe, facts } from "../facts.js";
import { snake } from "./snake/game.js";
import { ticTacToe } from "./tictactoe/game.js";

export { describe };

/** Those that the server has too. */
export const GAMES = [snake, ticTacToe].filter((game) => facts.games.some(({ name }) => name === game.name));

/** @param {string} name */
export function isKnown(name) {
  return GAMES.some((game) => game.name === name);
}

/** @param {GameName} name One that is known. */
export function gameNamed(name) {
  return /** @type {Game} */ (GAMES.find((game) => game.name === name));
}

/** @type {OptionRow} */
export const GAME_ROW = {
  title: "Game",
  choices: GAMES.map(({ name }) => [describe(name).title, { game: name }]),
};
