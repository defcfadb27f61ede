// The bar at the top of every screen.

import { save, saved } from "../storage.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { unlockSound } from "./sound.js";
import { iconButton, offerFocus } from "./widgets.js";

/**
 * @param {App} app
 * @param {{start?: Content, title: string, note?: string, tools?: Content}} parts
 */
export function bar(app, { start, title, note, tools }) {
  function toggleSound() {
    save({ silent: !saved.silent });
    unlockSound();
  }
  const sound = { key: "sound", "aria-pressed": !!saved.silent };
  return h(
    "header.bar",
    start ??
      iconButton("left", app.router.isBesideLobby ? "Back to the lobby" : "Back", () => app.router.back()),
    h(
      "div.titles",
      h("h1.clip", { tabindex: -1, mounted: offerFocus }, title),
      note && h("span.note.clip", note),
    ),
    signal(app.model),
    tools,
    iconButton(saved.silent ? "silent" : "sound", "Mute the sound", toggleSound, sound),
    document.fullscreenEnabled &&
      iconButton("screen", "Full screen", toggleScreen, { class: "quiet square full-screen" }),
  );
}

function toggleScreen() {
  return document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
}

/** @param {Model} model */
function signal({ link, roundTrip }) {
  if (link.state !== "online" || !roundTrip) return null;
  const speed = roundTrip < 120 ? "good" : roundTrip < 250 ? "warning" : "bad";
  const label = `${Math.max(1, Math.round(roundTrip))} ms`;
  return h(
    "span.signal.note.roomy",
    { title: "The round trip to the server" },
    label,
    h("span", { class: speed }, icon("signal")),
  );
}
