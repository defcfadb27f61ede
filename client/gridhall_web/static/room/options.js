// The host's choice of game and options. Each change goes to the server at once, and the rows show what it took.

import { describe, facts } from "../facts.js";
import { GAME_ROW } from "../games/index.js";
import { h } from "../ui/dom.js";
import { button, choices, chosenIn, offered } from "../ui/widgets.js";
import { filled } from "../ui/words.js";

/**
 * Return the rows of an open room, as they are from our seat and for the next round.
 * @param {Room} room
 * @returns {OptionRow[]}
 */
function roomRows(room) {
  return offered(describe(room.game).menus.change, room.options).map((row) => {
    const swaps = row.swapped_by && (room[row.swapped_by] ?? 0) % 2;
    return {
      ...row,
      title: (room.seat === null && row.watcher_title) || row.title,
      choices: row.choices.map(([label], at) => [label, row.choices[swaps && at < 2 ? 1 - at : at][1]]),
    };
  });
}

/**
 * Return a few words on each of a room's main options.
 * @param {Room} room
 */
export function summary(room) {
  return roomRows(room).flatMap((row) => {
    const { summary, choices } = row;
    const isOn = room.options[Object.keys(choices[0][1])[0]];
    const choice = chosenIn(row, room.options);
    return summary && isOn ? filled(summary, { ...room.options, choice }) : [];
  });
}

/** @param {App} app */
export function showOptions(app) {
  const configure = (/** @type {Options} */ change) => app.send({ type: "configure", ...change });
  function view() {
    const { room } = app.model;
    if (!room?.can.includes("configure")) return h("p.note", "Only the host can change the options.");
    return [
      room.can.includes("change_game")
        ? [
            choices(GAME_ROW, room, configure),
            roomRows(room).map((row) => choices(row, room.options, (options) => configure({ options }))),
          ]
        : h("p.note", "The game and its options can be changed between rounds."),
      choices(facts.visibility, room, configure),
      button("Done", () => app.show(null), { class: "primary pinned" }),
    ];
  }
  app.show({ title: "Game and options", view, givesWay: true });
}
