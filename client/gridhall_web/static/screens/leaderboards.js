// The server's best players. People and bots are ranked apart.

import { describe, GAMES } from "../games/index.js";
import { last } from "../lists.js";
import { moderateButton } from "../owner/player.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { button, choices } from "../ui/widgets.js";
import { counted } from "../ui/words.js";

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
  #chosen = { game: GAMES[0].name, solo: false, bots: false };
  /** The offsets of the pages up to the one that is shown. */
  #offsets = [0];
  /** @type {Received<"leaderboard"> | null} */
  #answer = null;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** @returns {Sent<"leaderboard">[]} */
  questions() {
    const { game, solo, bots } = this.#chosen;
    const board = solo ? (bots ? "solo_bots" : "solo") : bots ? "bots" : "people";
    return [{ type: "leaderboard", game, board, offset: last(this.#offsets) }];
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "leaderboard") this.#answer = update;
    return undefined;
  }

  view() {
    const [asked] = this.questions();
    const answer = this.#answer;
    const isCurrent =
      answer?.game === asked.game && answer.board === asked.board && answer.offset === asked.offset;
    const change = (/** @type {Options} */ values) => {
      Object.assign(this.#chosen, values);
      this.#offsets = [0];
    };
    return h(
      "div.page.narrow",
      { key: "leaderboards" },
      bar(this.#app, { title: this.title }),
      h(
        "main.stack",
        [contests(), WHO].map((row) => choices(row, this.#chosen, change)),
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
      const record = `${counted(wins, "win")} in ${counted(rounds, "round")}`;
      const content = [
        h("span.rank", { "data-rank": rank }, rank),
        h("span.grow", h("strong", h("bdi", label)), h("span.note", record)),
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
      (more || offset > 0) &&
        h(
          "div.buttons",
          button("Previous", offset ? () => this.#offsets.pop() : null),
          button("Next", more ? () => this.#offsets.push(offset + ranks.length) : null),
        ),
    ];
  }
}

/** @returns {OptionRow} */
function contests() {
  /** @type {OptionRow["choices"]} */
  const found = [];
  for (const { name } of GAMES) {
    const { title, boards } = describe(name);
    found.push([title, { game: name, solo: false }]);
    if (boards.includes("solo")) found.push([`${title} alone`, { game: name, solo: true }]);
  }
  return { title: "Game", choices: found };
}
