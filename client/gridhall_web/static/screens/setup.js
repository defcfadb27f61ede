// Choosing the options of a new room.

import { describe } from "../facts.js";
import { save, saved } from "../storage.js";
import { h } from "../ui/dom.js";
import { choices, form } from "../ui/widgets.js";
import { colourPicker } from "./profile.js";

const PHONE = matchMedia("(max-width: 500px), (max-height: 500px)");

/**
 * Return the whole numbers from `first` to `last`.
 * @param {number} first
 * @param {number} last
 */
export function range(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/**
 * @param {Game} game
 * @param {Mode} mode
 */
function preset(game, mode) {
  const { presets } = describe(game.name);
  return { ...presets[mode], ...(mode === "computer" && PHONE.matches && presets.phone) };
}

/**
 * @param {Game} game
 * @param {Mode} mode
 * @param {Options} chosen
 * @returns {Sent<"create">}
 */
export function createRequest(game, mode, chosen) {
  const { level, opponents = 1, public: listed, ...options } = { ...preset(game, mode), ...chosen };
  if (mode === "alone") return { type: "create", game: game.name, options };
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
  const { title, menus, defaults, public_options, ranking, uses_colour } = describe(game.name);
  const key = `${game.name}/${mode}`;
  /** @type {Options} */
  const chosen = { ...preset(game, mode), ...saved.choices?.[key] };
  /** @param {Options} values */
  function change(values) {
    // A clock that was switched off for a game among friends shouldn't stay off among strangers.
    if (values.public) for (const name in public_options) if (!chosen[name]) delete chosen[name];
    Object.assign(chosen, values);
  }
  const shown = () => ({ ...defaults, ...(chosen.public ? public_options : {}), ...chosen });
  function start() {
    save({ choices: { ...saved.choices, [key]: chosen } });
    app.enter(createRequest(game, mode, chosen));
  }
  const view = () =>
    form(
      "form.stack",
      start,
      mode === "alone" && h("p.note", ranking),
      menus[mode].map((row) => choices(row, shown(), change)),
      uses_colour && colourPicker(app),
      h("button.primary.pinned", { autofocus: true }, mode === "room" ? "Open the room" : "Start"),
    );
  const titles = {
    computer: `${title} against the computer`,
    alone: `${title} alone`,
    room: `New ${title} room`,
  };
  app.show({ title: titles[mode], view });
}
