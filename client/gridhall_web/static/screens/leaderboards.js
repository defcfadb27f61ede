// The server's best players. People and bots are ranked apart.

import { describe, GAMES } from "../games/index.js";
import { last } from "../lists.js";
import { moderateButton } from "../owner/player.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { button, choices, pager } from "../ui/widgets.js";
import { counted } from "../ui/words.js";

/** @type {OptionRow} */
const CONTESTS = { title: "Game", choices: [] };
for (const { name } of GAMES) {
  const { title, boards } = describe(name);
  CONTESTS.choices.push([title, { game: name, solo: false }]);
  if (boards.includes("solo")) CONTESTS.choices.push([`${title} alone`, { game: name, solo: true }]);
}
/** @type {OptionRow} */
const WHO = {
  title: "Players",
  choices: [
    ["People", { bots: false }],
    ["Bots", { bots: true }],
  ],
};
const RATING =
  "A rating comes from quick matches in which both sides moved. It rises most for a win over a stronger player, and repeats against one opponent count less and less.";

/** @implements {Page} */
export class LeaderboardsPage {
  title = "Leaderboards";
  refreshMs = 5000;
  #app;
  #chosen;
  /** The offsets of the pages after the first, up to the one that is shown. */
  #offsets;
  /** @type {Received<"leaderboard"> | null} */
  #answer = null;

  /**
   * @param {App} app
   * @param {string[]} parts Of the path: the game, the board and the offsets.
   */
  constructor(app, [named, board = "", ...offsets]) {
    this.#app = app;
    const game = (GAMES.find(({ name }) => name === named) ?? GAMES[0]).name;
    const solo = board.startsWith("solo") && describe(game).boards.includes("solo");
    this.#chosen = { game, solo, bots: board.endsWith("bots") };
    this.#offsets = offsets.map(Number).filter((offset) => offset > 0);
  }

  /** @returns {Sent<"leaderboard">[]} */
  questions() {
    const { game } = this.#chosen;
    return [{ type: "leaderboard", game, board: boardOf(this.#chosen), offset: last(this.#offsets) ?? 0 }];
  }

  /** @param {number[]} offsets */
  #turnTo(offsets, chosen = this.#chosen) {
    this.#app.router.turnTo([chosen.game, boardOf(chosen), ...offsets]);
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "leaderboard") this.#answer = update;
  }

  view() {
    const [asked] = this.questions();
    const answer = this.#answer;
    const isCurrent =
      answer?.game === asked.game && answer.board === asked.board && answer.offset === asked.offset;
    const change = (/** @type {Options} */ values) => this.#turnTo([], { ...this.#chosen, ...values });
    return h(
      "div.page.narrow",
      { key: "leaderboards" },
      bar(this.#app, { title: this.title }),
      h(
        "main.stack",
        [CONTESTS, WHO].map((row) => choices(row, this.#chosen, change)),
        h("section.panel.stack", isCurrent ? this.#table(answer) : h("p.note.empty", "Looking…")),
        h(
          "p.note",
          this.#chosen.solo
            ? "The longest snake that each player has grown alone, with the standard options."
            : RATING,
        ),
      ),
    );
  }

  /** @param {Received<"leaderboard">} page */
  #table({ ranks, more, offset }) {
    const app = this.#app;
    const how = this.#chosen.solo ? "Play a round alone" : "Finish a quick match";
    if (!ranks.length) return h("p.note.empty", `Nobody is here yet. ${how} to be the first.`);
    const rows = ranks.map(({ rank, player, label, value, rounds, wins }) => {
      const record = !this.#chosen.solo && `${counted(wins, "win")} in ${counted(rounds, "round")}`;
      const content = [
        h("span.rank", { "data-rank": rank }, rank),
        h("span.grow", h("strong", h("bdi", label)), record && h("span.note", record)),
        h("span.figure", value.toLocaleString("en")),
      ];
      const mine = player === app.model.me?.player;
      return h(
        "li.whole",
        { key: player },
        button(content, () => app.go(`#record/${player}`), { class: mine && "mine" }),
        moderateButton(app, { player, label }),
      );
    });
    return [
      h("h2.caption.spread", h("span", "Player"), h("span", this.#chosen.solo ? "Length" : "Rating")),
      h("ol.rows", rows),
      pager(
        offset > 0 && (() => this.#turnTo(this.#offsets.slice(0, -1))),
        more && (() => this.#turnTo([...this.#offsets, offset + ranks.length])),
      ),
    ];
  }
}

/** @param {{solo: boolean, bots: boolean}} chosen */
function boardOf({ solo, bots }) {
  return solo ? (bots ? "solo_bots" : "solo") : bots ? "bots" : "people";
}
