// A finished round, move by move, with the server's verdict on each.

import { describe } from "../../facts.js";
import { bar } from "../../ui/bar.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { button, iconButton } from "../../ui/widgets.js";
import { FREE, paper, placeName, stateOf } from "./paper.js";

/** @typedef {Received<"review">["moves"][number]} Move */

/** @implements {Page} */
export class ReviewPage {
  title = "Review";
  #app;
  #scene;
  #back;
  /** @type {Move[]} */
  #moves = [];
  #chosen = 0;
  #hasAnswer = false;

  /**
   * @param {App} app
   * @param {Scene} scene
   * @param {() => void} back
   */
  constructor(app, scene, back) {
    this.#app = app;
    this.#scene = scene;
    this.#back = back;
  }

  /** @returns {ClientMessage[]} */
  questions() {
    return [{ type: "review", id: this.#scene.snapshot.replay ?? "" }];
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type !== "review") return undefined;
    this.#moves = update.moves;
    this.#hasAnswer = true;
    // Begin at the player's own first mistake, or else at anybody's.
    const mistakes = update.moves.filter(isMistake);
    const first = mistakes.find((move) => move.seat === this.#scene.seat) ?? mistakes[0];
    this.#chosen = Math.max(0, update.moves.indexOf(first));
  }

  /** @param {KeyboardEvent} event */
  press({ key }) {
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[key];
    if (step) this.#chosen = Math.max(0, Math.min(this.#moves.length - 1, this.#chosen + step));
    else if (key === "Escape") this.#back();
    return !!step;
  }

  view() {
    const move = this.#moves[this.#chosen];
    const start = iconButton("left", "Back", this.#back);
    const withoutMoves = this.#hasAnswer ? "No move to review." : "Loading…";
    const isFlawless = this.#moves.length > 0 && !this.#moves.some(isMistake);
    return h(
      "div.page",
      { key: "review" },
      bar(this.#app, { start, title: this.title, note: isFlawless ? "Nobody made a mistake" : "" }),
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
    const { marks } = stateOf(this.#scene.snapshot);
    const board = Array(9).fill(FREE);
    for (const { seat, row, col } of this.#moves.slice(0, this.#chosen + 1))
      board[row * 3 + col] = marks[seat];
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
    const { snapshot, players } = this.#scene;
    const mark = stateOf(snapshot).marks[move.seat];
    const content = [
      h("span.rank", index + 1),
      icon(mark, mark),
      h(
        "span.grow",
        h("bdi.clip", players[move.seat].name),
        h("span.note", placeName(move.row * 3 + move.col)),
      ),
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
