// Opening a tournament.

import { describe, facts } from "../facts.js";
import { GAME_ROW, GAMES } from "../games/index.js";
import { h } from "../ui/dom.js";
import { choices, field, form } from "../ui/widgets.js";

/** @param {App} app */
export function showTournamentSetup(app) {
  const { rows, preset, formats } = facts.tournament;
  const chosen = /** @type {Sent<"create_tournament">} */ ({ game: GAMES[0].name, ...preset });
  const options = Object.fromEntries(
    facts.games.map(({ name, presets }) => [name, { ...presets.tournament }]),
  );
  const row = (/** @type {OptionRow} */ each, /** @type {object} */ values = chosen) =>
    choices(each, { ...values }, (change) => Object.assign(values, change));
  /** @param {string} name */
  function create(name) {
    const unused = chosen.format === "arena" ? { rounds: null } : { minutes: null };
    app.enter({ ...chosen, type: "create_tournament", ...unused, name, options: options[chosen.game] });
  }
  const view = () =>
    form(
      "form.stack",
      (field) => create(field("title").value),
      [GAME_ROW, rows.format].map((each) => row(each)),
      h("p.note", formats[chosen.format]),
      row(rows[chosen.format]),
      describe(chosen.game).menus.tournament.map((each) => row(each, options[chosen.game])),
      [rows.names, rows.listing].map((each) => row(each)),
      field("Title, if you like", { name: "title", maxlength: 60 }),
      h("button.primary.pinned", "Open the tournament"),
    );
  app.show({ title: "New tournament", view });
}
