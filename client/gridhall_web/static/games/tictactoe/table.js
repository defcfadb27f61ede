// A round of Tic Tac Toe.

import { describe } from "../../facts.js";
import { askToResign } from "../../room/leaving.js";
import { dropped, nameTag, nextRoundButtons } from "../../room/news.js";
import { nextLevelButton } from "../../screens/setup.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { headline, isolated } from "../../ui/names.js";
import { play, playResult } from "../../ui/sound.js";
import { button, offerFocus } from "../../ui/widgets.js";
import { verdict } from "../../ui/words.js";
import { FREE, KEYPAD, paper, placeName, stateOf } from "./paper.js";

/** The computer answers at once. Its mark is shown this much later, so that the player can follow. */
const BEAT_MS = 600;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

/** @implements {Table} */
export class TicTacToeTable {
  #app;
  #snapshot;
  /** The room as it was before the result, so that the tally doesn't give away a mark not yet shown. */
  #tally;
  /** @type {{index: number, until: number} | null} The computer's mark that is not shown yet. */
  #withheld = null;
  /** The board that was last drawn, and whether its result was. */
  #shown;
  #finished;
  #lastMove = "";
  #cursor = 4;

  /**
   * @param {App} app
   * @param {Room} room
   * @param {Snapshot} snapshot
   */
  constructor(app, room, snapshot) {
    this.#app = app;
    this.#tally = room;
    this.#snapshot = snapshot;
    this.#shown = stateOf(snapshot).board;
    this.#finished = !!snapshot.outcome;
  }

  isPlaying() {
    return !this.#snapshot.outcome && this.#app.model.seat !== null;
  }

  /** @param {Update} update */
  hear(update) {
    const { room, snapshot } = this.#app.model;
    if (update !== snapshot || !room) return;
    const before = stateOf(this.#snapshot).board;
    const { board, marks } = stateOf(snapshot);
    const computers = room.players.filter((player) => player.ai).map((player) => marks[player.seat]);
    const index = [...board].findIndex(
      (mark, at) => mark !== before[at] && computers.some((each) => each === mark),
    );
    if (index >= 0 && !room.options.step) this.#withheld = { index, until: performance.now() + BEAT_MS };
    this.#snapshot = snapshot;
    // A refusal is out of date once the board has changed.
    if (board !== before && this.#app.toast?.kind === "bad") this.#app.toast = null;
  }

  /** @param {KeyboardEvent} event */
  press({ key, code }) {
    // By place too, since a French keyboard has its digits only with Shift.
    const digit = Number(/^(?:Digit|Numpad)(\d)$/.exec(code)?.[1] ?? key);
    if (!this.isPlaying() || !(ARROWS[key] || digit)) return false;
    if (ARROWS[key]) {
      const within = (/** @type {number} */ place) => Math.max(0, Math.min(2, place));
      const [dx, dy] = ARROWS[key];
      this.#cursor = within(Math.floor(this.#cursor / 3) + dy) * 3 + within((this.#cursor % 3) + dx);
    } else {
      this.#choose(KEYPAD.indexOf(digit));
    }
    /** @type {HTMLElement | undefined} */ (
      document.querySelectorAll(".places button")[this.#cursor]
    )?.focus();
    return true;
  }

  /** @returns {TableParts} */
  view() {
    const app = this.#app;
    const { model } = app;
    const { state, outcome } = this.#visible();
    this.#notice(state.board, outcome);
    if (model.room && (outcome || model.room.phase !== "over")) this.#tally = model.room;
    const step = () => app.send({ type: "step" });
    const resign = () => askToResign(app);
    const draws = h("p.note.across.draws", this.#tally.draws > 0 && `Draws: ${this.#tally.draws}`);
    return {
      stage: [this.#headline(state, outcome), paper(state, this.#places(state.board))],
      players: h(
        "section.duel",
        { "aria-label": "Players" },
        [0, 1].map((seat) => this.#player(state, seat)),
        draws,
      ),
      actions: [
        outcome && [nextRoundButtons(app), nextLevelButton(app)],
        this.#awaitsStep &&
          button("Let it move", step, { class: "primary", icon: "robot", key: "step", mounted: offerFocus }),
        this.isPlaying() && button("Resign", resign, { icon: "flag", key: "resign" }),
      ],
    };
  }

  get #awaitsStep() {
    return !!this.#snapshot.awaits_step && this.isPlaying();
  }

  /** Return the round as the player is to see it now. */
  #visible() {
    const state = stateOf(this.#snapshot);
    const left = (this.#withheld?.until ?? 0) - performance.now();
    if (!this.#withheld || left <= 0) return { state, outcome: this.#snapshot.outcome };
    this.#app.redrawIn(left);
    const { index } = this.#withheld;
    const board = state.board.slice(0, index) + FREE + state.board.slice(index + 1);
    const turn = state.marks[0] === state.board[index] ? 0 : 1;
    return { state: { ...state, board, turn, line: null }, outcome: null };
  }

  /**
   * Sound what is new on the board, and put it in words for a screen reader.
   * @param {string} board
   * @param {Outcome | null} outcome
   */
  #notice(board, outcome) {
    const index = [...board].findIndex((mark, at) => mark !== FREE && mark !== this.#shown[at]);
    if (index >= 0) this.#lastMove = `${board[index]} took ${placeName(index)}. `;
    if (outcome && !this.#finished) playResult(outcome, this.#app.model.seat);
    else if (index >= 0) play("mark");
    this.#shown = board;
    this.#finished = !!outcome;
  }

  /** @param {number} index */
  #choose(index) {
    this.#cursor = index;
    this.#withheld = null;
    if (this.#awaitsStep) this.#app.send({ type: "step" });
    else if (this.isPlaying()) this.#app.send({ type: "place", row: Math.floor(index / 3), col: index % 3 });
  }

  /**
   * Nine buttons that are one stop for Tab; the arrows move among them.
   * @param {string} board
   */
  #places(board) {
    const places = [...board].map((mark, index) =>
      button(mark === FREE && this.isPlaying() && KEYPAD[index], () => this.#choose(index), {
        "aria-label": `${KEYPAD[index]}, ${placeName(index)}: ${mark === FREE ? "free" : mark}`,
        "aria-disabled": mark !== FREE || !this.isPlaying(),
        tabindex: index === this.#cursor ? 0 : -1,
        mounted: index === this.#cursor && this.isPlaying() && offerFocus,
      }),
    );
    return h("div.places", { key: this.#snapshot.round, role: "group", "aria-label": "Board" }, places);
  }

  /**
   * @param {TicTacToeState} state
   * @param {Outcome | null} outcome
   */
  #headline({ turn, marks, board }, outcome) {
    const { model } = this.#app;
    const mover = turn ?? 0;
    const name = isolated(model.nameOf(mover));
    const isOurs = mover === model.seat;
    let title = `${isOurs ? "Your" : `${name}’s`} turn: ${marks[mover]}`;
    let note = "";
    if (outcome) {
      title = verdict(outcome, (seat) => model.nameOf(seat), model.seat);
      note = describe("tictactoe").endings[outcome.reason];
    } else if (board === FREE.repeat(9)) {
      const tossed = this.#snapshot.round === 1 && model.room?.options.first === "random";
      note = `${tossed ? "Coin toss:" : "This round,"} ${isOurs ? "you start" : `${name} starts`}.`;
    }
    const news = dropped(this.#app) || ((outcome || !this.#snapshot.outcome) && model.status);
    const won = outcome && outcome.winner !== null && outcome.winner === model.seat;
    return h(
      "div.headline",
      h("p.unseen", { role: "status" }, this.#lastMove, title),
      headline(title, [model.nameOf(0), model.nameOf(1)], {
        class: outcome ? won && "good" : isOurs && marks[mover],
      }),
      h("p", { role: "status", class: news ? "warning" : "note" }, news || note),
    );
  }

  /**
   * @param {TicTacToeState} state
   * @param {number} seat
   */
  #player({ marks, turn }, seat) {
    const { model } = this.#app;
    const wins =
      [...this.#tally.played, ...this.#tally.players].find((player) => player.seat === seat)?.wins ?? 0;
    const left = seat === turn && seat === stateOf(this.#snapshot).turn ? model.clock : null;
    const share = (left ?? 0) / 1000 / Number(model.room?.options.turn_seconds);
    const hasMeter = left !== null && Number.isFinite(share);
    if (left) this.#app.redrawIn(200);
    const note = left === null ? seat === model.seat && "you" : `${Math.ceil(left / 1000)} s`;
    return h(
      "div.panel",
      { class: `${marks[seat]} ${seat === turn ? "active" : ""}` },
      icon(marks[seat], marks[seat]),
      h(
        "div.grow",
        nameTag(model.players.get(seat)),
        h("span.note.clip", note),
        hasMeter && h("span.meter", { class: share < 0.25 && "low", style: { "--share": share } }),
      ),
      !this.#tally.tournament &&
        h("p.tally", h("span.figure", wins), h("small.note", wins === 1 ? "win" : "wins")),
    );
  }
}
