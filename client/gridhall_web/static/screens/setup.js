// Choosing the options of a new room.

import { describe } from "../facts.js";
import { save, saved } from "../storage.js";
import { h } from "../ui/dom.js";
import { button, choices, form, offered, withoutDefaults } from "../ui/widgets.js";
import { colourPicker } from "./profile.js";

const PHONE = matchMedia("(max-width: 500px), (max-height: 500px)");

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
  const {
    level,
    opponents = 1,
    public: listed,
    ...options
  } = withoutDefaults({ ...preset(game, mode), ...chosen });
  if (mode === "alone") return { type: "create", game: game.name, options };
  if (mode === "room") return { type: "create", game: game.name, options, public: !!listed, ready: true };
  const [strategy] = describe(game.name).strategies[Number(level)];
  return { type: "create", game: game.name, options, ai: Array(Number(opponents)).fill(strategy) };
}

/**
 * After a win against computers alone, offer the same game against the next level.
 * @param {App} app
 */
export function nextLevelButton(app) {
  const { room, snapshot, seat } = app.model;
  if (!room || seat === null || snapshot?.outcome?.winner !== seat) return null;
  const { strategies } = describe(room.game);
  const rivals = room.players.filter((player) => player.seat !== room.seat);
  const level = 1 + Math.max(...rivals.map(({ ai }) => strategies.findIndex(([name]) => name === ai)));
  const isAlone = rivals.every(({ ai }) => ai) && !(room.public || room.ready || room.watcher_count);
  if (!isAlone || !strategies[level]) return null;
  const [strategy, label] = strategies[level];
  const { seeded: _, ...options } = room.options;
  function start() {
    const key = `${room?.game}/computer`;
    save({ choices: { ...saved.choices, [key]: { ...saved.choices?.[key], level } } });
    if (room) app.enter({ type: "create", game: room.game, options, ai: rivals.map(() => strategy) });
  }
  return button(`Try ${label}`, start, { key: "level", icon: "up" });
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
  const shown = () => ({ ...defaults, ...(chosen.public ? public_options : {}), ...withoutDefaults(chosen) });
  function start() {
    save({ choices: { ...saved.choices, [key]: chosen } });
    app.enter(createRequest(game, mode, chosen));
  }
  const view = () =>
    form(
      "form.stack",
      start,
      mode === "alone" && h("p.note", ranking),
      offered(menus[mode], shown()).map((row) => choices(row, shown(), change)),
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
