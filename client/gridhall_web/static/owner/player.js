// What an owner can do to a player, from wherever their name shows.

import { facts, publicLink } from "../facts.js";
import { askBefore } from "../ui/confirm.js";
import { h } from "../ui/dom.js";
import { linkBox, reachOf, secretQrCode } from "../ui/share.js";
import { button, field, form, iconButton, rowText } from "../ui/widgets.js";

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
 * Return what there is to say about a player, such as `Connected · bot`.
 * @param {KnownPlayer} player
 */
export function stateOf({ connected, banned, owner, bot, renamed }) {
  const presence = banned ? "Banned" : connected ? "Connected" : "Not connected";
  return [presence, owner && "owner", bot && "bot", renamed && "renamed"].filter(Boolean).join(" · ");
}

/**
 * @param {App} app
 * @param {string} player
 */
export async function moderate(app, player) {
  /** @type {Received<"overview"> | undefined} */
  let overview;
  let link = "";
  async function linkDevice() {
    const answer = await app.fetch({ type: "link_device", player });
    if (answer) link = publicLink(`#device=${answer.secret}`);
  }
  function view() {
    const known = overview?.players.find((each) => each.player === player);
    if (!app.model.isOwner) return h("p.note", "You are no longer an owner of this lobby.");
    if (!known) return h("p.note", overview ? "This player's data has been deleted." : "Looking…");
    return [
      rowText(known.label, stateOf(known)),
      link ? deviceLink(app, link) : controls(app, known, linkDevice),
    ];
  }
  app.show({ title: "Moderate", view });
  overview = await app.fetch({ type: "overview", search: player });
}

/**
 * @param {App} app
 * @param {KnownPlayer} known
 * @param {() => void} linkDevice
 */
function controls(app, { player, label, owner, banned }, linkDevice) {
  if (owner) return h("p.note", "Only the server's operator can rename or ban an owner.");
  if (banned) return button("Unban", () => app.submit({ type: "unban", player }), { class: "primary" });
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
    h("div.buttons", button("Link a new device", linkDevice), button("Ban", ban)),
  ];
}

/**
 * @param {App} app
 * @param {string} link
 */
function deviceLink(app, link) {
  return [
    h("p", "Whoever opens this link becomes that player. It works once, for ten minutes."),
    secretQrCode(link),
    linkBox(app, link, "Your player on a new device"),
    reachOf(link) && h("p.warning", reachOf(link)),
  ];
}
