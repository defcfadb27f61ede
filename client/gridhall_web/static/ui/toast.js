// A short message that goes away by itself.

import { h } from "./dom.js";
import { uncoverFocus } from "./focus.js";

const TOAST_MS = 4000;

/**
 * A `bad` one is a refusal. `news` is what others have said or done: it gets one line, and covers no dialog.
 * @typedef {{text: Content, kind?: "bad" | "news", until?: number}} Toast
 */

/**
 * The place for toasts, with the current one.
 * @param {App} app
 */
export function toasts(app) {
  return h("div.toasts", { role: "status" }, current(app));
}

/** @param {App} app */
function current(app) {
  const { toast, model } = app;
  // Its time starts when it is first drawn, so that it waits for a page that is out of sight.
  if (toast) toast.until ??= performance.now() + TOAST_MS;
  const left = (toast?.until ?? 0) - performance.now();
  if (toast && left > 0 && !(toast.kind === "news" && app.dialog)) {
    app.redrawIn(left);
    return h("p.toast", { key: toast.until, class: toast.kind, mounted: uncoverFocus }, toast.text);
  }
  const isDown = ["reconnecting", "stalled"].includes(model.link.state);
  const isBoardCovered = model.room && model.snapshot;
  return isDown && !isBoardCovered && h("p.toast.bad", `Reconnecting… ${model.link.message ?? ""}`);
}
