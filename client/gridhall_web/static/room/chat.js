// A room's chat: beside the game where there is space, and in a dialog on a phone.

import { facts } from "../facts.js";
import { visible } from "../games/snake/skins.js";
import { last } from "../lists.js";
import { moderateButton } from "../owner/player.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { form, iconButton } from "../ui/widgets.js";

export class Chat {
  #app;
  /** What is being typed. It outlives the box, which each new screen makes again. */
  #draft = "";
  /** The last line that has been on screen. */
  #seen = 0;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  get hasDraft() {
    return !!this.#draft;
  }

  open() {
    const box = document.querySelector(".chat input");
    if (box instanceof HTMLElement) box.focus();
    else if (this.#app.model.hasChat)
      this.#app.show({
        title: "Chat",
        view: () => this.panel(),
        isOver: () => !this.#app.model.hasChat,
        givesWay: true,
      });
  }

  /** The button that opens the dialog. */
  button() {
    const { chat, hasChat, me } = this.#app.model;
    const unread = chat.some(({ id, player }) => player && player !== me?.player && id > this.#seen);
    const look = { title: "Chat", class: `quiet square ${unread ? "unread" : ""}` };
    return hasChat && iconButton("chat", unread ? "Chat: new messages" : "Chat", () => this.open(), look);
  }

  panel() {
    const { chat, hasChat } = this.#app.model;
    if (!hasChat) return null;
    const newest = last(chat)?.id ?? 0;
    const isNew = newest !== this.#seen;
    this.#seen = newest;
    const toEnd = (/** @type {HTMLElement} */ log) => log.scrollTo(0, log.scrollHeight);
    const log = {
      role: "log",
      "aria-label": "Messages",
      tabindex: 0,
      mounted: toEnd,
      updated: isNew && toEnd,
    };
    const box = {
      name: "text",
      "aria-label": "Message",
      placeholder: "Say something",
      maxlength: facts.chat_length,
      autocomplete: "off",
      enterkeyhint: "send",
      autofocus: !!this.#app.dialog,
      value: this.#draft,
      // A line that is being typed goes on in the dialog, if the next screen has no chat of its own.
      mounted: (/** @type {HTMLElement} */ input) =>
        !this.#app.dialog && input.addEventListener("lost", () => this.#app.dialog || this.open()),
      oninput: (/** @type {{target: HTMLInputElement}} */ event) => {
        this.#draft = event.target.value;
      },
      onkeydown: (/** @type {KeyboardEvent & {target: HTMLElement}} */ event) => {
        if (event.key !== "Escape" || this.#app.dialog) return;
        event.target.blur();
        event.stopPropagation();
      },
    };
    return h(
      "section.panel.chat",
      { "aria-label": "Chat" },
      h(
        "div.log",
        log,
        chat.map((line) => this.#line(line)),
      ),
      form(
        "form",
        (field) => this.#send(field("text")),
        h("input", box),
        h("button.square", { "aria-label": "Send" }, icon("right")),
      ),
    );
  }

  /** @param {HTMLInputElement} box */
  async #send(box) {
    const text = box.value.trim();
    this.#draft = box.value = "";
    // The keys and the screen belong to the game again.
    const { snapshot, seat } = this.#app.model;
    if (snapshot && !snapshot.outcome && seat !== null) {
      box.blur();
      this.#app.show(null);
    }
    // Give a line back if it was not sent, unless the next one has been begun.
    if (text && !(await this.#app.send({ type: "chat", text }))) this.#draft = box.value ||= text;
    this.#app.redraw();
  }

  /** @param {Model["chat"][number]} line */
  #line({ id, player, name, label, text }) {
    if (!player) return h("p.note", { key: id }, text);
    const { me, muted, room } = this.#app.model;
    const colour = room?.players.find((each) => each.player === player)?.colour;
    const isMuted = muted.includes(player);
    const toggle = () => this.#app.send({ type: "mute", player, muted: !isMuted });
    const style = colour && { "--colour": visible(colour, 7) };
    return h(
      "div.line",
      { key: id },
      h("p", h("strong", { style }, h("bdi", label)), isMuted ? h("span.note", "Muted") : h("bdi", text)),
      moderateButton(this.#app, { player, label }, "bare square"),
      player !== me?.player &&
        iconButton(isMuted ? "silent" : "sound", `${isMuted ? "Unmute" : "Mute"} ${name}`, toggle, {
          key: "mute",
          class: "bare square",
        }),
    );
  }
}
