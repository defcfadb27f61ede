// What surrounds every page: the dialog and the toast.

import { facts } from "./facts.js";
import { h, render } from "./ui/dom.js";
import { toasts } from "./ui/toast.js";
import { button, iconButton } from "./ui/widgets.js";

/**
 * @param {App} app
 * @param {Dialog | null} dialog
 */
export function draw(app, dialog) {
  const title = [...new Set([app.page.title, facts.name])].join(" · ");
  if (document.title !== title) document.title = title;
  const open = document.querySelector("dialog");
  if (open && !dialog) {
    // Closing it, unlike removing it, gives the focus back to where it came from.
    open.onclose = null;
    open.close?.();
  }
  render(document.body, [view(app), dialog ? modal(app, dialog) : toasts(app)]);
}

/** @param {App} app */
function view(app) {
  if (app.place || !app.session.pending.isEntering) return app.page.view();
  const cancel = button("Cancel", () => app.stopEntering());
  return h("main.splash", h("h1", { role: "status" }, "Entering the room…"), cancel);
}

/**
 * @param {App} app
 * @param {Dialog} dialog
 */
function modal(app, dialog) {
  const close = () => app.show(null);
  const props = {
    key: dialog.title,
    "aria-labelledby": "dialog-title",
    role: "dialog",
    "aria-modal": true,
    updated: keepOpen,
    // Escape, or a tap beside the dialog.
    onclose: () => (dialog.required ? app.redraw() : close()),
    onclick: (/** @type {Event} */ event) => {
      if (event.target === event.currentTarget && !dialog.required) close();
    },
  };
  return h(
    "dialog",
    props,
    h(
      "div.sheet",
      h("h2", { id: "dialog-title" }, dialog.title),
      dialog.view(),
      !dialog.required && iconButton("X", "Close", close, { class: "quiet square close" }),
    ),
    // A dialog covers everything else, so the toast goes inside it.
    toasts(app),
  );
}

/** @param {HTMLDialogElement} element */
function keepOpen(element) {
  if (element.hasAttribute("open")) return;
  if (element.showModal) return element.showModal();
  // Before 15.4, Safari knows no dialogs. The styles make this one cover the page all the same.
  element.setAttribute("open", "");
  element.addEventListener(
    "keydown",
    ({ key }) => key === "Escape" && element.dispatchEvent(new Event("close")),
  );
  /** @type {HTMLElement | null} */
  const first = element.querySelector("[autofocus]") ?? element.querySelector("input, button");
  first?.focus();
}
