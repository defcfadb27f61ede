// What an owner can do to a player, from wherever their name shows.

import { facts, publicLink } from "../facts.js";
import { askBefore } from "../ui/confirm.js";
import { h } from "../ui/dom.js";
import { linkBox, reachOf, secretQrCode } from "../ui/share.js";
import { button, field, form, iconButton } from "../ui/widgets.js";

/** @typedef {Received<"overview">["players"][number]} KnownPlayer */

/**
 * The button beside a name. Only owners get it.
 * @param {App} app
 * @param {{player: string, label?: string, ai?: string | null}} person
 */
export function moderateButton(app, { player, label, ai }, look = "quiet square") {
  return (
    mayModerate(app, player) &&
    !ai &&
    iconButton("shield", `Moderate ${label}`, () => moderate(app, player), { class: look })
  );
}

/**
 * @param {App} app
 * @param {string} player
 */
export function mayModerate({ model }, player) {
  return model.isOwner && player !== model.me?.player;
}

/**
 * @param {App} app
 * @param {string} player
 */
export async function moderate(app, player) {
  const dialog = new PlayerDialog(app, player);
  app.show(dialog);
  await app.send({ type: "overview", search: player });
}

/**
 * Return what there is to say about a player, such as `Connected · bot`.
 * @param {KnownPlayer} player
 */
export function stateOf({ connected, banned, owner, bot, renamed }) {
  const presence = banned ? "Banned" : connected ? "Connected" : "Not connected";
  return [presence, owner && "owner", bot && "bot", renamed && "renamed"].filter(Boolean).join(" · ");
}

/** @implements {Dialog} */
class PlayerDialog {
  title = "Moderate";
  #app;
  #player;
  /**
   * Null if the server knows no such player, and undefined until it has answered.
   * @type {KnownPlayer | null | undefined}
   */
  #known;
  #link = "";

  /**
   * @param {App} app
   * @param {string} player
   */
  constructor(app, player) {
    this.#app = app;
    this.#player = player;
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "overview")
      this.#known = update.players.find(({ player }) => player === this.#player) ?? this.#known ?? null;
    if (update.type === "link_device" && update.player === this.#player)
      this.#link = publicLink(`#device=${update.secret}`);
  }

  view() {
    const known = this.#known;
    if (!this.#app.model.isOwner) return h("p.note", "You are no longer an owner of this lobby.");
    if (!known) return h("p.note", known === null ? "This player's data has been deleted." : "Looking…");
    return [
      h("div.grow", h("strong", h("bdi", known.label)), h("span.note", stateOf(known))),
      this.#choices(known),
    ];
  }

  /** @param {KnownPlayer} known */
  #choices({ player, label, owner, banned }) {
    const app = this.#app;
    if (owner) return h("p.note", "Only the server's operator can rename or ban an owner.");
    if (banned) return button("Unban", () => app.submit({ type: "unban", player }), { class: "primary" });
    if (this.#link) return this.#deviceLink();
    const words = [h("bdi", label), " is disconnected and can't come back, and their name is hidden."];
    const ban = () =>
      askBefore(app, { title: "Ban this player?", words, verb: "Ban" }, { type: "ban", player });
    return [
      form(
        "form.stack",
        (field) => app.submit({ type: "rename", player, name: field("name").value, everywhere: true }),
        field("New name", { name: "name", required: true, maxlength: facts.name_length }),
        h("p.note", "It holds everywhere in this lobby, and they can't change it."),
        h("button.primary", "Rename"),
      ),
      h(
        "div.buttons",
        button("Link a new device", () => app.send({ type: "link_device", player })),
        button("Ban", ban),
      ),
    ];
  }

  #deviceLink() {
    return [
      h("p", "Whoever opens this link becomes that player. It works once, for ten minutes."),
      secretQrCode(this.#link),
      linkBox(this.#app, this.#link, "Your player on a new device"),
      reachOf(this.#link) && h("p.warning", reachOf(this.#link)),
    ];
  }
}
