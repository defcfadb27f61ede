// A finished round, move by move, with the server's verdict on each.

import { describe } from "../../facts.js";
import { isMissingRound, NO_SUCH_ROUND } from "../../screens/frames.js";
import { bar } from "../../ui/bar.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { clipped } from "../../ui/names.js";
import { button } from "../../ui/widgets.js";
import { FREE, paper, placeName, stateOf } from "./paper.js";

/** @typedef {Received<"review">["moves"][number]} Move */

/** @implements {Page} */
export class ReviewPage {
  title = "Review";
  #app;
  #id;
  /**
   * The round's first frame, which tells who played with which mark.
   * @type {Received<"replay"> | null}
   */
  #start = null;
  /** @type {Move[] | null} */
  #verdicts = null;
  #chosen = 0;
  #trouble = "";

  /**
   * @param {App} app
   * @param {string} id
   */
  constructor(app, id) {
    this.#app = app;
    this.#id = id;
  }

  get #moves() {
    return this.#verdicts ?? [];
  }

  /** @returns {ClientMessage[]} */
  questions() {
    const id = this.#id;
    return [this.#start ? { type: "review", id } : { type: "replay", id, start: 0, count: 1 }];
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "replay" && update.round.id === this.#id) this.#start ??= update;
    if (update.type === "review" && update.id === this.#id && this.#start && !this.#verdicts) {
      this.#verdicts = update.moves;
      // Begin at the player's own first mistake, or else at anybody's.
      const own = this.#start.round.players.find(({ player }) => player === this.#app.model.me?.player);
      const mistakes = update.moves.filter(isMistake);
      const first = mistakes.find((move) => move.seat === own?.seat) ?? mistakes[0];
      this.#chosen = Math.max(0, update.moves.indexOf(first));
    }
    if (!isMissingRound(update)) return false;
    this.#trouble = NO_SUCH_ROUND;
    return true;
  }

  /** @param {number} seat */
  #markOf(seat) {
    return stateOf(/** @type {Received<"replay">} */ (this.#start).snapshots[0]).marks[seat];
  }

  /** @param {KeyboardEvent} event */
  press({ key }) {
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[key];
    if (step) this.#chosen = Math.max(0, Math.min(this.#moves.length - 1, this.#chosen + step));
    else if (key === "Escape") this.#app.router.back();
    return !!step;
  }

  view() {
    const move = this.#moves[this.#chosen];
    const withoutMoves = this.#trouble || (this.#verdicts ? "No move to review." : "Loading…");
    const isFlawless = this.#moves.length > 0 && !this.#moves.some(isMistake);
    return h(
      "div.page",
      { key: "review" },
      bar(this.#app, { title: this.title, note: isFlawless ? "Nobody made a mistake" : "" }),
      h(
        "main.review",
        this.#board(move),
        h("p.panel", { role: "status" }, move ? explain(move) : withoutMoves),
        h(
          "ol.rows",
          this.#moves.map((each, index) => this.#row(each, index)),
        ),
      ),
    );
  }

  /** @param {Move} [move] */
  #board(move) {
    const board = Array(9).fill(FREE);
    for (const { seat, row, col } of this.#moves.slice(0, this.#chosen + 1))
      board[row * 3 + col] = this.#markOf(seat);
    const better = move && isMistake(move) ? move.best.map(([row, col]) => row * 3 + col) : [];
    const played = move && move.row * 3 + move.col;
    const tints = board.map((_, index) => {
      const tint = better.includes(index)
        ? "better"
        : index === played && (better.length ? "worse" : "played");
      return h("span", { class: tint }, better.includes(index) && icon("tick"));
    });
    return paper({ board: board.join(""), line: null }, h("div.places", tints));
  }

  /**
   * @param {Move} move
   * @param {number} index
   */
  #row(move, index) {
    const mark = this.#markOf(move.seat);
    const player = this.#start?.round.players.find(({ seat }) => seat === move.seat);
    const content = [
      h("span.rank", index + 1),
      icon(mark, mark),
      h("span.grow", clipped(player?.label), h("span.note", placeName(move.row * 3 + move.col))),
      isMistake(move) && h("span.bad", `${move.before} to ${move.after}`),
    ];
    const choose = () => {
      this.#chosen = index;
    };
    return h(
      "li.whole",
      button(content, choose, {
        class: index === this.#chosen && "mine",
        "aria-current": index === this.#chosen,
      }),
    );
  }
}

/** @param {Move} move */
function isMistake(move) {
  return move.before !== move.after;
}

/** @param {Move} move */
function explain({ before, after, best, why }) {
  if (before === after) {
    return before === "loss"
      ? "Against perfect play, no move could save this game."
      : `A sound move: it keeps the ${before}.`;
  }
  const reasons = [...new Set(why)].map((reason) => {
    const places = best
      .filter((_, index) => why[index] === reason)
      .map(([row, col]) => placeName(row * 3 + col));
    const named = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(places);
    return `${named[0].toUpperCase()}${named.slice(1)} ${describe("tictactoe").merits[reason] ?? `keeps the ${before}`}.`;
  });
  return [h("strong.bad", `This turned a ${before} into a ${after}. `), reasons.join(" ")];
}
