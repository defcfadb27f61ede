// A room on a screen that takes no seat. It has an identity of its own: see storage.js.

import { becomeGuest } from "../storage.js";
import { TournamentPage } from "../tournament/tournament.js";
import { stayAwake } from "../ui/awake.js";
import { h } from "../ui/dom.js";
import { roomView } from "./view.js";

const RETRY_MS = 15_000;

/** @implements {Place} */
export class TvPage {
  #app;
  #trouble = "";
  /**
   * A tournament's code shows its projector.
   * @type {Page | null}
   */
  #projector = null;

  /**
   * @param {App} app
   * @param {string} typed The code as it stands in the address.
   */
  constructor(app, typed) {
    this.#app = app;
    this.code = typed.toUpperCase().replace(/%..|[^A-Z0-9]/g, "");
    this.title = `TV ${this.code}`;
    stayAwake(true);
  }

  #watch() {
    this.#app.send({ type: "watch", code: this.code });
  }

  questions() {
    return this.#projector?.questions?.() ?? [];
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "link" && ["other_tab", "replaced"].includes(update.code ?? "")) {
      // This browser shows another TV, and both are to go on.
      becomeGuest();
      location.reload();
    }
    if (update.type === "tournament") this.#projector ??= new TournamentPage(this.#app, this.code);
    if (update.type === "left") {
      this.#projector = null;
      this.#trouble = update.reason === "closed" ? "The room has closed." : "This screen has left the room.";
      if (update.reason === "lost") this.#watch();
    }
    if (update.type !== "error" || update.request?.type !== "watch") return this.#projector?.hear?.(update);
    this.#trouble = update.message;
    // Nobody stands by to try again. A wrong code is not repeated, since guesses are limited for the whole address.
    if (!["no_such_room", "bad_message"].includes(update.code)) setTimeout(() => this.#watch(), RETRY_MS);
    return true;
  }

  view() {
    const { room } = this.#app.model;
    if (this.#projector) return this.#projector.view();
    if (room) return roomView(this.#app, room);
    return h(
      "main.tv.splash",
      h("p.code", this.code),
      h("h1", { role: "status" }, this.#trouble || "Connecting…"),
    );
  }

  askToLeave() {}

  isPlaying() {
    return false;
  }
}
