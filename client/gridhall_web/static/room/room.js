// The page of a room: waiting for a round, or playing one.

import { describe, gameNamed, isKnown } from "../games/index.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { keepingTags } from "../ui/names.js";
import { play } from "../ui/sound.js";
import { button } from "../ui/widgets.js";
import { Chat } from "./chat.js";
import { askToLeave } from "./leaving.js";
import { Swipes } from "./swipes.js";
import { ROOMY, tableView } from "./table.js";
import { waitingView } from "./waiting.js";

/** @implements {Place} */
export class RoomPage {
  /** @type {Table | null} */
  table = null;
  swipes = new Swipes((direction) => this.table?.swipe?.(direction));
  #app;
  /** Which round the table is for. */
  #round = "";

  /**
   * @param {App} app
   * @param {string} code
   */
  constructor(app, code, chat = new Chat(app)) {
    this.#app = app;
    this.code = code;
    this.chat = chat;
  }

  get title() {
    const game = this.#app.model.room?.game;
    return this.#app.attention.titled(
      game && isKnown(game) ? `${describe(game).title} ${this.code}` : this.code,
    );
  }

  /** @param {Update} update */
  hear(update) {
    const { room, snapshot, me, news } = this.#app.model;
    const round = room && snapshot && isKnown(room.game) ? `${room.game} ${snapshot.round}` : "";
    if (round !== this.#round) {
      this.#round = round;
      this.table = round && room && snapshot ? gameNamed(room.game).table(this.#app, room, snapshot) : null;
      if (this.table?.isPlaying()) this.#app.makeWayForRound();
    }
    this.table?.hear(update);
    if (update.type === "chat" && update.player !== me?.player) {
      play("chat");
      this.#preview([h("strong.one-line", keepingTags(update.label)), h("bdi.clip", update.text)]);
    }
    if (update.type === "room" && news.length) this.#preview(h("span.one-line", keepingTags(news.join(" "))));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.key === "Escape") this.askToLeave(true);
    else if (event.key.toLowerCase() === "t") this.chat.open();
    else return this.table?.press(event) ?? false;
    return true;
  }

  hide() {
    this.table?.hide?.();
  }

  view() {
    const app = this.#app;
    const { room, snapshot } = app.model;
    if (!room) return null;
    if (!isKnown(room.game)) {
      const start = button("Leave", () => this.leave(), { class: "quiet" });
      return h(
        "div.page",
        bar(app, { start, title: this.code }),
        h("main", "This page can't show that game."),
      );
    }
    if (room.starts_ms !== null) app.redrawIn(250);
    return this.table && snapshot ? tableView(app, this, room, snapshot) : waitingView(app, this, room);
  }

  isPlaying() {
    return !!this.table?.isPlaying();
  }

  /**
   * Show a line of the chat as a toast, if the chat is out of sight.
   * @param {Content} text
   */
  #preview(text) {
    const isBeside = ROOMY.matches && this.#app.model.hasChat;
    if (this.#app.page !== this.#app.place || !isBeside) this.#app.say(text, "news");
  }

  leave() {
    this.#app.send({ type: "leave" });
  }

  /** Leave, after asking if that would lose a round. With `always`, ask in any case. */
  askToLeave(always = false) {
    if (!always && !this.#app.model.tournament && !this.isPlaying()) return this.leave();
    this.hide();
    askToLeave(this.#app);
  }
}
