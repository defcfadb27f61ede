// The link that `gridhall-server owner` prints, which makes its visitor an owner of the lobby.

import { ROOT } from "../storage.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";

const PREFIX = "#owner=";

export class Claim {
  #app;
  /** @type {string | null} */
  #secret = null;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** Move a secret out of the address bar and the tab's history, and return whether there was one. */
  take() {
    if (!location.hash.startsWith(PREFIX)) return false;
    this.#secret = location.hash.slice(PREFIX.length);
    history.replaceState(history.state, "", location.pathname);
    return true;
  }

  /** Use the secret, if there is one and the server has welcomed us. */
  use() {
    const app = this.#app;
    if (this.#secret === null || app.model.link.state !== "online") return;
    app.withName(() => this.#send());
    // Closing the question would lose the secret, which is no longer in the address bar.
    if (app.dialog && this.#secret !== null) app.dialog.required = true;
  }

  async #send() {
    const app = this.#app;
    const secret = this.#secret ?? "";
    this.#secret = null;
    const failure = await app.session.send({ type: "claim", secret });
    if (failure?.code === "disconnected") this.#secret = secret;
    else if (failure) this.#explain(failure);
    else {
      if (location.pathname === ROOT.pathname) app.go("#manage");
      app.say("You are an owner of this lobby.");
    }
  }

  /** @param {Failure} failure */
  #explain({ message }) {
    const view = () => [h("p", message), button("OK", () => this.#app.show(null), { class: "primary" })];
    this.#app.show({ title: "This link didn't work", view });
  }
}
