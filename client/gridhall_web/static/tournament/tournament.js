// The page of a tournament. It shows an entrant's game while they have one.

import { isKnown } from "../games/index.js";
import { Chat } from "../room/chat.js";
import { askToLeave } from "../room/leaving.js";
import { RoomPage } from "../room/room.js";
import { IS_TV } from "../storage.js";
import { bar } from "../ui/bar.js";
import { askBefore } from "../ui/confirm.js";
import { h } from "../ui/dom.js";
import { button, iconButton } from "../ui/widgets.js";
import { breakButton, entrantView } from "./entrant.js";
import { organiserButtons } from "./organiser.js";
import { beforeStart, inPlay } from "./projector.js";
import { Results } from "./results.js";
import { Wall } from "./wall.js";

/** How long a game's result stays on screen, unless the next game begins sooner. */
const RESULT_MS = 3000;

/** @implements {Place} */
export class TournamentPage {
  #app;
  #chat;
  #results;
  #wall = new Wall();
  /** @type {RoomPage | null} */
  #room = null;

  /**
   * @param {App} app
   * @param {string} code
   */
  constructor(app, code) {
    this.#app = app;
    this.code = code;
    this.#chat = new Chat(app);
    this.#results = new Results(app, code);
  }

  get title() {
    return this.#app.attention.titled(this.#app.model.tournament?.name ?? this.code);
  }

  /** Our own line, unless we only watch or have left. */
  get #you() {
    const you = this.#app.model.tournament?.you;
    return you?.status === "left" ? null : you;
  }

  get #isProjector() {
    return !this.#you || this.#app.model.isOrganiser;
  }

  /** Our game, while it covers this page. No `left` says when a game is gone. */
  get #inner() {
    const { room, roomAt, snapshot, snapshotAt } = this.#app.model;
    if (!room) return null;
    if (!snapshot?.outcome && this.#you?.status === "playing") return this.#room;
    const left = Math.max(roomAt, snapshotAt) + RESULT_MS - performance.now();
    if (left > 0) this.#app.redrawIn(left);
    return left > 0 ? this.#room : null;
  }

  /** @returns {ClientMessage[]} */
  questions() {
    const { tournament } = this.#app.model;
    if (tournament?.phase === "over") return this.#results.questions();
    // A player's link is better spent on their own game than on the wall.
    return tournament?.phase === "running" ? [{ type: "wall", on: this.#isProjector && !this.#inner }] : [];
  }

  /** @param {Update} update */
  hear(update) {
    const { room } = this.#app.model;
    if (room?.code !== this.#room?.code) this.#room = room && new RoomPage(this.#app, room.code, this.#chat);
    if (update.type === "wall") this.#wall.boards = update.boards;
    this.#results.hear(update);
    // A request for the wall may cross with the end of the tournament.
    if (update.type === "error" && update.request?.type === "wall") return true;
    return this.#room?.hear(update);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    return this.#inner?.press?.(event) ?? false;
  }

  isPlaying() {
    return this.#you?.status === "playing" && !!this.#room?.isPlaying();
  }

  hide() {
    this.#room?.hide();
  }

  askToLeave() {
    const app = this.#app;
    if (this.isPlaying()) this.#room?.askToLeave();
    else if (app.model.tournament?.phase === "over" || !(this.#you || app.model.isOrganiser))
      app.send({ type: "leave" });
    else askToLeave(app);
  }

  view() {
    const app = this.#app;
    const { tournament } = app.model;
    const inner = this.#inner;
    if (inner || !tournament) return inner?.view();
    const start = !IS_TV && iconButton("left", "Leave the tournament", () => this.askToLeave());
    const top = bar(app, {
      start,
      title: tournament.name,
      tools: tournament.phase !== "over" && this.#chat.button(),
    });
    if (!isKnown(tournament.game)) return h("div.page", top, h("main", "This page can't show that game."));
    if (tournament.phase === "over") {
      return h(
        "div.page",
        { key: "results", mounted: () => scrollTo(0, 0) },
        top,
        this.#results.view(tournament),
      );
    }
    if (this.#you && !this.#isProjector)
      return h("div.page.narrow", { key: "entrant" }, top, entrantView(app, tournament, this.#you));
    return h(
      "div.page.projector",
      top,
      tournament.phase === "waiting"
        ? beforeStart(app, tournament)
        : inPlay(app, tournament, this.#wall.view(tournament)),
      h(
        "nav.buttons",
        { "aria-label": "Controls" },
        app.model.isOrganiser && organiserButtons(app, tournament),
        !IS_TV && this.#ownButton(tournament),
      ),
    );
  }

  /** @param {Tournament} tournament */
  #ownButton({ code, name, locked, final, ending, phase, you }) {
    const app = this.#app;
    if (this.#you) return phase === "running" && breakButton(app, this.#you);
    const words = [
      "You enter ",
      h("bdi", name),
      " as a player. Your games will cover this screen, and count in the standings.",
    ];
    const ask = () =>
      askBefore(app, { title: "Play in this tournament?", words, verb: "Play too" }, { type: "join", code });
    return (
      (!(locked || final) || !!you) &&
      !ending &&
      button("Play too", () => app.withName(ask), { class: "quiet" })
    );
  }
}
