// Names and dropped players, and the buttons that lead to the next round.

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { clipped, isolated } from "../ui/names.js";
import { button, offerFocus } from "../ui/widgets.js";

const MOST_NAMED = 8;

/**
 * Return a sentence about a player who has dropped, if any has.
 * @param {App} app
 */
export function dropped(app) {
  const { model } = app;
  const away = model.room?.players.find((player) => model.graceOf(player) !== null);
  if (!away || model.room?.starts_ms !== null) return "";
  app.redrawIn(500);
  const seconds = model.graceOf(away) ?? 0;
  const isClockSooner = model.snapshot?.phase === "playing" && (model.clock ?? Infinity) < seconds * 1000;
  const prospect = isClockSooner ? "but the clock runs on" : `and has ${seconds} s to come back`;
  return `${isolated(away.label)} lost the connection, ${prospect}.`;
}

/**
 * What the next round waits for. A crowd is counted, since its names would fill the screen.
 * @param {Model} model
 */
export function nextRoundNote({ room, status, secondsToStart }) {
  const people = room?.players.filter((player) => !player.ai) ?? [];
  let text = status;
  if (room?.open_seats && secondsToStart !== null) text = `Next round in ${secondsToStart} s`;
  else if (status && people.length > MOST_NAMED)
    text = `${people.filter((player) => player.again).length} of ${people.length} are ready`;
  return h("p.warning.news", text);
}

/**
 * Between rounds: a player's way to say that they are ready, and the host's to start without the others.
 * @param {App} app
 */
export function nextRoundButtons(app) {
  const { room, seat } = app.model;
  if (!room) return null;
  const own = room.players.find((player) => player.seat === room.seat);
  const label = own?.again ? "Ready" : room.phase === "over" && seat !== null ? "Play it again" : "I'm ready";
  const look = { key: "again", class: own?.again ? "chosen" : "primary", mounted: offerFocus };
  const toggle = () => app.send({ type: "again", ready: !own?.again });
  const isHeldUp = own?.again !== false && room.players.some((player) => !player.ai && !player.again);
  return [
    own &&
      room.can.includes("again") &&
      button(label, toggle, own.again ? { ...look, icon: "tick", "aria-pressed": true } : look),
    room.can.includes("start") &&
      isHeldUp &&
      room.players.length === room.seats &&
      button("Start without waiting", () => app.send({ type: "start" }), { key: "start" }),
  ];
}

/**
 * A watcher's way into the line, and out of it.
 * @param {App} app
 */
export function lineButton(app) {
  const { room, isInLine } = app.model;
  if (room?.seat !== null || !room.can.includes("wait")) return null;
  if (isInLine) return button("Leave the line", () => app.send({ type: "step_out" }), { key: "line" });
  // The seat of somebody whose grace period has ended goes to whoever asks.
  const held = room.players.filter((player) => player.connected || player.grace_ms !== null);
  const isFree = held.length < room.seats && (room.open_seats || ["waiting", "over"].includes(room.phase));
  return button(isFree ? "Take a seat" : "Get in line", () => app.send({ type: "wait" }), {
    key: "line",
    class: "primary",
  });
}

/**
 * Somebody's name, with the mark of a bot.
 * @param {{label: string, bot?: boolean} | undefined} person
 */
export function nameTag(person) {
  return h("span.name", clipped(person?.label ?? "Player"), person?.bot && icon("robot", "bot"));
}
