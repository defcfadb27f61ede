// A player's ratings, bests and finished rounds.

import { describe, isKnown } from "../games/index.js";
import { last } from "../lists.js";
import { moderateButton } from "../owner/player.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { figures, iconButton, pager, rowText } from "../ui/widgets.js";
import { counted, dateAndTime, listed } from "../ui/words.js";
import { reviewButton } from "./replay.js";

const MOST_NAMED = 3;
/** Stands for ourselves in a path. */
const OWN = "own";

/** @implements {Page} */
export class RecordPage {
  title = "Record";
  #app;
  #player;
  /** @type {Received<"stats"> | null} */
  #stats = null;
  /** @type {Received<"history"> | null} */
  #history = null;
  /** The `before` of each page after the first, up to the one that is shown. */
  #pages;

  /**
   * @param {App} app
   * @param {string[]} parts Of the path: the player and the pages.
   */
  constructor(app, [player = OWN, ...pages]) {
    this.#app = app;
    this.#player = player === OWN ? undefined : player;
    this.#pages = pages;
  }

  /** @returns {ClientMessage[]} */
  questions() {
    const player = this.#player;
    return [
      { type: "stats", player },
      { type: "history", player, before: last(this.#pages) },
    ];
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "stats") this.#stats = update;
    if (update.type === "history") this.#history = update;
  }

  view() {
    const stats = this.#stats;
    return h(
      "div.page.narrow",
      { key: `record ${this.#player}` },
      bar(this.#app, {
        title: this.#player ? (stats?.name ?? "Record") : "Your record",
        note: stats ? `#${stats.tag}` : "",
        tools: stats && moderateButton(this.#app, stats),
      }),
      h(
        "main.stack",
        stats?.games.filter(({ game }) => isKnown(game)).map(gamePanel),
        h("section.panel.stack", h("h2.caption", "Rounds"), this.#history && this.#rounds(this.#history)),
      ),
    );
  }

  /** @param {Received<"history">} history */
  #rounds({ rounds, next, player }) {
    const turnTo = (/** @type {string[]} */ pages) =>
      this.#app.router.turnTo([this.#player ?? OWN, ...pages]);
    const newer = () => turnTo(this.#pages.slice(0, -1));
    const older = () => turnTo([...this.#pages, next ?? ""]);
    const none = this.#player
      ? "No round to show here. Private ones are listed only to their players."
      : "No round has been finished yet.";
    return [
      !rounds.length && h("p.note.empty", none),
      h(
        "ul.rows",
        rounds.filter(({ game }) => isKnown(game)).map((round) => roundRow(this.#app, round, player)),
      ),
      pager(this.#pages.length > 0 && newer, !!next && next !== last(this.#pages) && older, [
        "Newer",
        "Older",
      ]),
    ];
  }
}

/** @param {Received<"stats">["games"][number]} stats */
function gamePanel({ game, rating, rounds, wins, best_length, best_score }) {
  const bests = best_length ? { Longest: best_length, "Most moves": best_score } : {};
  const all = Object.entries({ Rating: rating ?? "None", Rounds: rounds, Wins: wins, ...bests });
  const shown = Object.fromEntries(all.map(([name, value]) => [name, value.toLocaleString("en")]));
  return h("section.panel.stack", { key: game }, h("h2", describe(game).title), figures(shown));
}

/**
 * Whoever was outlasted has lost, even if nobody won.
 * @param {FinishedRound["players"][number]} entrant
 * @param {Outcome} outcome
 */
function resultOf({ seat, rank }, { winner, reason }) {
  if (winner === seat) return "Won";
  if (winner !== null || rank > 1) return "Lost";
  return reason === "left" ? "Broken off" : "Draw";
}

/**
 * @param {App} app
 * @param {FinishedRound} round
 * @param {string} player
 */
function roundRow(app, { id, game, ended, rated, friendly, open_seats, outcome, players }, player) {
  const own = players.find((each) => each.player === player);
  const others = players.filter((each) => each !== own);
  const rivals =
    others.length > MOST_NAMED ? counted(others.length, "other") : listed(others.map(({ label }) => label));
  let result = own && (others.length ? resultOf(own, outcome) : `Length ${own.length}`);
  if (own && open_seats) result = `Place ${own.rank} of ${players.length} · ${counted(own.score, "point")}`;
  return h(
    "li",
    { key: id },
    rowText(`${describe(game).title} ${others.length ? `against ${rivals}` : "alone"}`, [
      h("span", { class: outcome.winner === own?.seat && "good" }, result),
      rated && " · rated",
      friendly && " · friendly, no points",
      ` · ${dateAndTime(ended)}`,
    ]),
    others.length === 1 && moderateButton(app, others[0]),
    reviewButton(app, game, id),
    iconButton("play", "Replay", () => app.go(`replay/${id}`), { class: "square" }),
  );
}
