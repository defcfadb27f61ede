// The host's choice of game and options. Each change goes to the server at once, and the rows show what it took.

import { describe, GAMES, gameNamed } from "../games/index.js";
import { seatsRows, VISIBILITY } from "../screens/setup.js";
import { h } from "../ui/dom.js";
import { button, choices, optionRow } from "../ui/widgets.js";

/** @param {App} app */
export function showOptions(app) {
  const games = optionRow(
    "Game",
    "game",
    Object.fromEntries(GAMES.map(({ name }) => [describe(name).title, name])),
  );
  const configure = (/** @type {Options} */ change) => app.send({ type: "configure", ...change });
  /** The game whose options have been made fit for strangers. */
  let fitted = app.model.room?.public && app.model.room.game;
  function view() {
    const { room } = app.model;
    if (!room?.can.includes("configure")) return h("p.note", "Only the host can change the options.");
    const game = gameNamed(room.game);
    const isBetween = ["waiting", "over"].includes(room.phase);
    if (isBetween && room.public && fitted !== room.game) {
      const options = game.amongStrangers?.(room.options) ?? {};
      if (Object.keys(options).length) configure({ options });
    }
    fitted = room.public && room.game;
    const rows = [...seatsRows(game), ...(game.changeRows?.(room) ?? game.rows.room ?? [])];
    return [
      isBetween
        ? [
            choices(games, room, configure),
            rows.map((row) => choices(row, room.options, (options) => configure({ options }))),
          ]
        : h("p.note", "The game and its options can be changed between rounds."),
      choices(VISIBILITY, room, configure),
      button("Done", () => app.show(null), { class: "primary pinned" }),
    ];
  }
  app.show({ title: "Game and options", view });
}
