// Opening a tournament.

import { describe, facts } from "../facts.js";
import { GAME_ROW, GAMES } from "../games/index.js";
import { h } from "../ui/dom.js";
import { choices, field, form } from "../ui/widgets.js";
import { howItIsPlayed } from "./words.js";

/** @param {App} app */
export function showTournamentSetup(app) {
  const { rows, preset } = facts.tournament;
  const chosen = /** @type {Sent<"create_tournament">} */ ({ game: GAMES[0].name, ...preset });
  const chosenOptions = Object.fromEntries(
    facts.games.map(({ name, presets }) => [
      name,
      { tournament: { ...presets.tournament }, bots: { ...presets.bots } },
    ]),
  );
  const mode = () => (chosen.for_bots ? "bots" : "tournament");
  const options = () => chosenOptions[chosen.game][mode()];
  const isLeague = () => chosen.format === "league";
  const row = (/** @type {OptionRow} */ each, /** @type {object} */ values = chosen) =>
    choices(each, { ...values }, (change) => Object.assign(values, change));
  /** @param {string} name */
  function create(name) {
    const unused = isLeague() ? { minutes: null } : { rounds: null, final: false };
    app.enter({ ...chosen, type: "create_tournament", ...unused, name, options: options() });
  }
  const view = () =>
    form(
      "form.stack",
      (field) => create(field("title").value),
      [GAME_ROW, rows.players, rows.format].map((each) => row(each)),
      h("p.note", howItIsPlayed({ ...chosen, has_final: isLeague() && chosen.final })),
      row(rows[chosen.format]),
      isLeague() && row(rows.final),
      describe(chosen.game).menus[mode()].map((each) => row(each, options())),
      [rows.names, rows.listing].map((each) => row(each)),
      field("Title, if you like", { name: "title", maxlength: 60 }),
      h("button.primary.pinned", "Open the tournament"),
    );
  app.show({ title: "New tournament", view });
}
