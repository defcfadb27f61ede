// A tournament that is over: the podium, every game's replay, and files to take home.

import { publicLink } from "../facts.js";
import { last } from "../lists.js";
import { h } from "../ui/dom.js";
import { Download } from "../ui/files.js";
import { isolated } from "../ui/names.js";
import { podium } from "../ui/podium.js";
import { linkBox } from "../ui/share.js";
import { button, iconButton } from "../ui/widgets.js";
import { counted } from "../ui/words.js";
import { MOST_GAMES_IN_WORKBOOK, saveTables } from "./download.js";
import { entrants, managing } from "./standings.js";
import { forfeits, SCORING } from "./words.js";

export class Results {
  #app;
  #code;
  /** @type {Received<"tournament_games"> | null} */
  #games = null;
  /** The offsets of the pages of games up to the one that is shown. Empty until the games are wanted. */
  #offsets;
  /**
   * The id of the entrant whose games are listed, or null for everybody's.
   * @type {string | null}
   */
  #player = null;
  #download;

  /**
   * @param {App} app
   * @param {string} code
   */
  constructor(app, code) {
    this.#app = app;
    this.#code = code;
    this.#download = new Download(app);
    // All the entrants see the end at once, and together they would pass the limit on queries.
    const { tournament, isOrganiser } = app.model;
    this.#offsets = tournament?.phase === "over" || isOrganiser ? [0] : [];
  }

  /** @returns {ClientMessage[]} */
  questions() {
    const offset = last(this.#offsets);
    if (offset === undefined || this.#hasPage) return [];
    return [{ type: "tournament_games", code: this.#code, offset, player: this.#player }];
  }

  get #hasPage() {
    return this.#games?.offset === last(this.#offsets) && this.#games?.player === this.#player;
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "tournament_games" && update.player === this.#player) this.#games = update;
  }

  /** @param {Tournament} tournament */
  view(tournament) {
    const { you, entrants: count, name, games_played, standings } = tournament;
    // A league may have been decided by forfeits alone.
    if (!games_played && !standings[0]?.points)
      return h("main.panel.note.empty", "The tournament has ended with no game played.");
    return h(
      "main.results",
      podium(tournament.standings, "point", tournament.final?.players),
      tournament.final && h("p.verdict.across", tournament.final.summary),
      you && h("p.verdict.across", { role: "status" }, ownResult(you, count)),
      h(
        "section.panel.scrolls",
        { tabindex: 0, "aria-label": "Standings" },
        entrants(this.#app, tournament, (line) => this.#choose(line.player)),
        h("p.note.scoring", SCORING[tournament.format]),
      ),
      h(
        "div.stack",
        h(
          "section.panel.stack",
          h("h2.caption", "Take it home"),
          linkBox(this.#app, publicLink(`r/${this.#code}`), name),
          this.#download.view() ?? this.#files(tournament),
        ),
        this.#gamesPanel(tournament),
      ),
    );
  }

  /** @param {string | null} player */
  #choose(player) {
    if (player !== this.#player) this.#games = null;
    this.#player = player;
    this.#offsets = [0];
  }

  /** @param {Tournament} tournament */
  #gamesPanel({ standings, games_played }) {
    const line = standings.find((each) => each.player === this.#player);
    const manage = line && managing(this.#app, line);
    // On a phone the list is below the standings, where a tap on a name would seem to do nothing.
    const mounted = (/** @type {HTMLElement} */ panel) => line && panel.scrollIntoView({ block: "nearest" });
    return h(
      "section.panel.stack",
      { key: `games ${this.#player} ${Boolean(line && this.#games)}`, mounted },
      h("h2.caption", line ? `Games of ${isolated(line.label)}` : `${counted(games_played, "game")} counted`),
      line &&
        h(
          "div.buttons",
          button("All games", () => this.#choose(null)),
          manage && button("Manage", manage),
        ),
      games_played > 0 &&
        !this.#offsets.length &&
        button("Show their replays", () => this.#offsets.push(0), { icon: "play" }),
      this.#games && this.#list(this.#games),
    );
  }

  /** @param {Tournament} tournament */
  #files(tournament) {
    /**
     * @param {"csv" | "xlsx"} format
     * @param {Sent<"export">["table"][]} tables
     */
    const start = (format, tables) => () =>
      this.#download.start(saveTables(this.#app, tournament, format, tables));
    const fits = tournament.games_played <= MOST_GAMES_IN_WORKBOOK;
    return [
      button("Excel workbook", start("xlsx", fits ? ["standings", "games"] : ["standings"]), {
        icon: "save",
        class: "primary",
      }),
      !fits &&
        h(
          "p.note",
          `The workbook has only the standings, since there are over ${counted(MOST_GAMES_IN_WORKBOOK, "game")}.`,
        ),
      h(
        "div.buttons",
        button("Standings CSV", start("csv", ["standings"]), { icon: "save" }),
        button("Games CSV", start("csv", ["games"]), { icon: "save" }),
      ),
    ];
  }

  /** @param {Received<"tournament_games">} page */
  #list({ rounds, next, player, forfeits: unplayed = [] }) {
    const rows = rounds.map(({ id, players, outcome, friendly, final }) => {
      const [first, second] = [...players]
        .sort((a, b) => a.rank - b.rank)
        .map((each) => isolated(each.label));
      const words = `${first} ${outcome.winner === null ? "drew with" : "beat"} ${second}`;
      return h(
        "li",
        { key: id },
        h(
          "div.grow",
          h("span", words),
          friendly && h("span.note", "Friendly, no points"),
          final && h("span.note", "The final"),
        ),
        iconButton("play", `Replay: ${words}`, () => this.#app.go(`replay/${id}`), { class: "square" }),
      );
    });
    for (const { label, games, won } of unplayed) {
      const words = `${won ? "Won" : "Lost"} ${counted(games, "game")} by forfeit against ${isolated(label)}`;
      rows.push(h("li", h("span.note", words)));
    }
    const isShown = this.#hasPage;
    const isFirst = this.#offsets.length === 1;
    return [
      player && !rows.length ? h("p.note", "They have no games on record.") : h("ul.rows", rows),
      (!isFirst || next !== null) &&
        h(
          "div.buttons",
          button("Earlier", isShown && !isFirst ? () => this.#offsets.pop() : null),
          button("Later", isShown && next !== null ? () => this.#offsets.push(next) : null),
        ),
    ];
  }
}

/**
 * @param {Standing} you
 * @param {number} count
 */
function ownResult(you, count) {
  const result = you.points
    ? `You came number ${you.rank} of ${count}, with ${counted(you.points, "point")}`
    : "You scored no points";
  return forfeits(you) ? `${result} (${forfeits(you)}).` : `${result}.`;
}
