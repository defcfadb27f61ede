// Being one player on several devices, and deleting one's data.

import { publicLink } from "../facts.js";
import { saved } from "../storage.js";
import { askBefore } from "../ui/confirm.js";
import { h } from "../ui/dom.js";
import { linkBox, reachOf, secretQrCode } from "../ui/share.js";
import { button } from "../ui/widgets.js";

/** @param {App} app */
export function deviceButtons(app) {
  return h(
    "div.stack",
    button("Use on another device", () => linkDevice(app)),
    h(
      "div.buttons",
      button("Sign out other devices", () => askToSignOut(app), { class: "quiet" }),
      button("Delete my data", () => askToForget(app), { class: "quiet" }),
    ),
  );
}

/** @param {App} app */
async function linkDevice(app) {
  const answer = await app.fetch({ type: "link_device" });
  if (!answer) return;
  const link = publicLink(`#device=${answer.secret}`);
  const view = () => [
    h("p.note", "Open this on the other device, or paste it into the Gridhall window or terminal."),
    secretQrCode(link),
    linkBox(app, link, "Play as me"),
    h(
      "p.note",
      "Whoever opens it is you, so keep it to yourself. It works once, for ten minutes. ",
      reachOf(link),
    ),
  ];
  app.show({ title: "Use on another device", view });
}

/** @param {App} app */
function askToSignOut(app) {
  const question = {
    title: "Sign out your other devices?",
    words: "They will need a new link to be you again.",
    verb: "Sign them out",
    done: "Only this device is you now.",
  };
  askBefore(app, question, { type: "sign_out_others" });
}

/** @param {App} app */
function askToForget(app) {
  const words =
    "Your name, ratings and record are deleted for good, on all your devices. Your opponents keep their rounds, against a deleted player.";
  askBefore(app, { title: "Delete your data?", words, verb: "Delete for good" }, { type: "forget" });
}

/**
 * Start as the player of a link, after asking if this browser is a player already.
 * @param {App} app
 * @param {string} secret
 */
export function startFromLink(app, secret) {
  /** @param {string} [chosen] */
  function start(chosen) {
    app.show(null);
    app.session.secret = chosen;
    app.start();
  }
  if (!saved.token) return start(secret);
  const view = () => [
    h("p", "This browser is already a player", saved.name && [": ", h("bdi", saved.name)], "."),
    h(
      "p.note",
      "The link replaces that player here. Unless they are on another device too, their record is out of your reach.",
    ),
    button("Keep this player", () => start()),
    button("Use the link", () => start(secret), { class: "primary" }),
  ];
  app.show({ title: "Replace this browser's player?", required: true, view });
}
