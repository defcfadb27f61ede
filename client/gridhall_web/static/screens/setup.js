// Choosing the options of a new room.

import { describe } from "../games/index.js";
import { save, saved } from "../storage.js";
import { h } from "../ui/dom.js";
import { choices, form, optionRow } from "../ui/widgets.js";
import { colourPicker } from "./profile.js";

export const VISIBILITY = optionRow("Room", "public", { Private: false, Public: true });

/**
 * Return the whole numbers from `first` to `last`.
 * @param {number} first
 * @param {number} last
 */
export function range(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/**
 * Return the row for the number of players, if the game has a choice.
 * @param {Game} game
 */
export function seatsRows(game) {
  const { most_seats } = describe(game.name);
  return most_seats > 2 ? [optionRow("Players", "seats", range(2, most_seats))] : [];
}

/**
 * Return the rows for a way to play: the game's own, and those that its description calls for.
 * @param {Game} game
 * @param {Mode} mode
 */
function rowsFor(game, mode) {
  const { strategies, most_seats } = describe(game.name);
  const rows = [...(game.rows[mode] ?? [])];
  if (mode === "room") rows.unshift(...seatsRows(game));
  if (mode === "computer") {
    if (most_seats > 2) rows.unshift(optionRow("Opponents", "opponents", range(1, most_seats - 1)));
    rows.unshift(
      optionRow(
        "Difficulty",
        "level",
        Object.fromEntries(strategies.map(([, label], level) => [label, level])),
      ),
    );
  }
  return rows;
}

/**
 * @param {Game} game
 * @param {Mode} mode
 * @param {Options} chosen
 * @returns {Sent<"create">}
 */
export function createRequest(game, mode, chosen) {
  const { level = 1, opponents = 1, public: listed, ...options } = { ...game.defaults(mode), ...chosen };
  if (mode === "alone") return { type: "create", game: game.name, options: { ...options, seats: 1 } };
  if (mode === "room") return { type: "create", game: game.name, options, public: !!listed, ready: true };
  const [strategy] = describe(game.name).strategies[Number(level)];
  return { type: "create", game: game.name, options, ai: Array(Number(opponents)).fill(strategy) };
}

/**
 * Everything has a default, so one more tap starts the game.
 * @param {App} app
 * @param {Game} game
 * @param {Exclude<Mode, "tournament">} mode
 */
export function showSetup(app, game, mode) {
  const { title, most_seats } = describe(game.name);
  const key = `${game.name}/${mode}`;
  const seats = mode === "room" && most_seats > 2 ? { seats: 2 } : {};
  /** @type {Options} */
  const chosen = {
    level: 1,
    opponents: 1,
    public: false,
    ...seats,
    ...game.defaults(mode),
    ...saved.choices?.[key],
  };
  const rows = mode === "room" ? [...rowsFor(game, mode), VISIBILITY] : rowsFor(game, mode);
  function start() {
    save({ choices: { ...saved.choices, [key]: chosen } });
    app.enter(createRequest(game, mode, chosen));
  }
  const view = () =>
    form(
      "form.stack",
      start,
      game.notes?.[mode] && h("p.note", game.notes[mode]),
      rows.map((row) =>
        choices(row, chosen, (values) =>
          Object.assign(chosen, values, values.public && game.amongStrangers?.(chosen)),
        ),
      ),
      game.coloured && colourPicker(app),
      h("button.primary.pinned", { autofocus: true }, mode === "room" ? "Open the room" : "Start"),
    );
  const titles = {
    computer: `${title} against the computer`,
    alone: `${title} alone`,
    room: `New ${title} room`,
  };
  app.show({ title: titles[mode], view });
}
