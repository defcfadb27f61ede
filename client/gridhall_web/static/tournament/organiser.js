// The organiser's controls.

import { facts } from "../facts.js";
import { mayModerate, moderate } from "../owner/player.js";
import { askBefore } from "../ui/confirm.js";
import { h } from "../ui/dom.js";
import { button, choices, field, form } from "../ui/widgets.js";

const { rows, forfeits_if_ended } = facts.tournament;
const EXTRA_MINUTES = 5;

/**
 * @param {App} app
 * @param {Tournament} tournament
 */
export function organiserButtons(app, tournament) {
  const { phase, locked, paused, format, ending, entrants, waiting_for_count } = tournament;
  const configure = (/** @type {Options} */ change) => () =>
    app.send({ type: "configure_tournament", ...change });
  const toggle = (/** @type {boolean} */ on) => ({ "aria-pressed": on, class: on && "chosen" });
  const start = () => app.send({ type: "start_tournament" });
  const isPairing = phase === "running" && !ending;
  return [
    phase === "waiting" &&
      button("Start", entrants > 1 ? start : null, { class: "primary", icon: "play", key: "start" }),
    !ending &&
      button("Lock entry", configure({ locked: !locked }), { icon: "lock", key: "lock", ...toggle(locked) }),
    isPairing &&
      button("Pause pairing", configure({ paused: !paused }), {
        icon: "pause",
        key: "pause",
        ...toggle(paused),
      }),
    isPairing &&
      format === "arena" &&
      button(`${EXTRA_MINUTES} minutes`, configure({ add_minutes: EXTRA_MINUTES }), {
        icon: "plus",
        key: "time",
        "aria-label": `Add ${EXTRA_MINUTES} minutes`,
      }),
    isPairing &&
      waiting_for_count > 0 &&
      button(`Wait ${EXTRA_MINUTES} minutes longer`, configure({ add_minutes: EXTRA_MINUTES }), {
        icon: "plus",
        key: "wait",
      }),
    button("Settings", () => showSettings(app), { icon: "sliders", key: "settings" }),
    button("End", () => askToEnd(app, tournament), { icon: "flag", key: "end" }),
  ];
}

/** @param {App} app */
function showSettings(app) {
  function view() {
    const { tournament, me } = app.model;
    if (!tournament) return null;
    const change = (/** @type {Options} */ values) => app.send({ type: "configure_tournament", ...values });
    return [
      [...(me?.chat ? [rows.chat] : []), rows.names, rows.listing].map((row) =>
        choices(row, tournament, change),
      ),
      h("p.note", "Switching generated names off brings the typed ones back."),
      button("Done", () => app.show(null), { class: "primary" }),
    ];
  }
  app.show({ title: "Settings", view });
}

/**
 * The request says what the dialog said, since the clock may run out while that is open.
 * @param {App} app
 * @param {Tournament} tournament
 */
function askToEnd(app, { ending: break_off, format }) {
  const words = break_off
    ? "The games in play are broken off, and don't count."
    : "No more games begin. Those in play are finished, and count.";
  function question() {
    const phase = app.model.tournament?.phase;
    return (
      phase !== "over" && {
        title: break_off ? "Break off the last games?" : "End the tournament?",
        words: [words, format === "league" && phase === "running" && ` ${forfeits_if_ended}`],
        verb: break_off ? "Break them off" : "End it",
      }
    );
  }
  askBefore(app, question, { type: "end_tournament", break_off });
}

/**
 * The name is not the dialog's title, since the dialog may be on the projector and the name rude. Only the questions
 * before what can't be taken back show it.
 * @param {App} app
 * @param {Standing} entrant
 */
export function manageEntrant(app, { player, label, tag, bot }) {
  const code = app.model.tournament?.code;
  const name = () =>
    h(
      "strong",
      h("bdi", app.model.tournament?.standings.find((line) => line.player === player)?.label ?? label),
    );
  const handOver = () =>
    askBefore(
      app,
      () => ({
        title: `Hand over to player #${tag}?`,
        words: [
          name(),
          " becomes the organiser, and you no longer are. Only they or an owner can give it back.",
        ],
        verb: "Hand over",
      }),
      { type: "hand_over", player, code },
    );
  const remove = () =>
    askBefore(
      app,
      () => ({
        title: `Remove player #${tag}?`,
        words: [name(), " can't come back, and their games count for nobody."],
        verb: "Remove",
      }),
      { type: "kick", player },
    );
  const view = () =>
    form(
      "form.stack",
      (field) => app.submit({ type: "rename", player, name: field("name").value, code }),
      field("New name", { name: "name", required: true, maxlength: facts.name_length }),
      h("p.note", "The new name holds in your tournaments, later ones too. Elsewhere they keep their own."),
      h("button.primary", "Rename"),
      player !== app.model.me?.player && !bot && button("Make them the organiser", handOver),
      mayModerate(app, player) &&
        button("Moderate in the whole lobby", () => moderate(app, player), { icon: "shield" }),
      player !== app.model.me?.player &&
        app.model.tournament?.phase !== "over" &&
        button("Remove for good", remove),
    );
  app.show({ title: `Player #${tag}`, view });
}
