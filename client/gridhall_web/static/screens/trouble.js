// Dialogs for when we can't connect, or can't enter a room.

import { ROOT, save, saved } from "../storage.js";
import { h } from "../ui/dom.js";
import { button, field, form } from "../ui/widgets.js";

/**
 * Return the dialog for a connection that waits for the player, if it does.
 * @param {App} app
 * @returns {Dialog | null}
 */
export function blockedDialog(app) {
  const { state, code, message } = app.model.link;
  if (state !== "blocked") return null;
  if (code === "bad_password")
    return { title: "Password", required: true, view: () => password(app, message) };
  if (code === "other_tab" || code === "replaced") {
    const title =
      code === "replaced" ? "You went on in another tab or device" : "You are already here in another tab";
    return { title, required: true, view: () => otherTab(app) };
  }
  if (code === "bad_secret" || code === "bad_token") {
    const title = code === "bad_secret" ? "This link doesn't work" : "You are signed out";
    const goOn = button("Go to the lobby", () => location.assign(ROOT), { class: "primary" });
    return { title, required: true, view: () => [h("p", message), goOn] };
  }
  if (code === "no_socket")
    return { title: "Can't connect", required: true, view: () => noSocket(app, message) };
  const retry = button("Try again", () => location.reload(), { class: "primary" });
  return { title: "Can't connect", required: true, view: () => [h("p", message), retry] };
}

/**
 * @param {App} app
 * @param {string} [message]
 */
function password(app, message) {
  return form(
    "form.stack",
    (field) => {
      save({ password: field("password").value });
      app.session.start();
    },
    h("p", { class: saved.password ? "bad" : "note", role: "alert" }, message),
    field("Password", { name: "password", type: "password", required: true, maxlength: 500 }),
    h("button.primary", "Enter"),
  );
}

/**
 * @param {App} app
 * @param {string} [message]
 */
function noSocket(app, message) {
  return [
    h("p", message),
    h(
      "p",
      "Try another network, such as mobile data. If that fails too, show this to whoever runs the server:",
    ),
    h(
      "p.note",
      "The proxy must pass on the Upgrade, Connection and Host headers. The server's log may say more.",
    ),
    button("Try again", () => app.session.start(), { class: "primary" }),
  ];
}

/** @param {App} app */
function otherTab(app) {
  return [
    h("p.note", "A player can be in one place at a time. Take over, and your seat comes with you."),
    button("Take over here", () => app.session.start(true), { class: "primary" }),
    button("Be somebody else", () => app.becomeSomebodyElse()),
  ];
}

/**
 * @param {App} app
 * @param {EntryRequest} request
 * @returns {Dialog}
 */
export function conflictDialog(app, request) {
  const view = () => [
    h("p.note", "You can be in one room at a time. If you leave this one during a round, it counts as lost."),
    button("Go to the new room", () => app.enter(request), { class: "primary" }),
    button("Stay here", () => app.show(null)),
  ];
  return { title: "You still have a seat here", required: true, view };
}

/**
 * @param {App} app
 * @param {EntryRequest} request
 * @param {Failure} error
 * @returns {Dialog}
 */
export function refusalDialog(app, request, { message, instead = [] }) {
  const code = "code" in request ? request.code : "";
  const view = () => [
    h("p", message),
    instead.includes("wait") && button("Get in line", () => app.enter({ type: "join", code, wait: true })),
    instead.includes("watch") &&
      button("Watch", () => app.enter({ type: "watch", code }), { class: "primary", icon: "eye" }),
    button("Back to the lobby", () => app.show(null)),
  ];
  return { title: code ? `Can't enter ${code}` : "Can't open a room", view };
}
