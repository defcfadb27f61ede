// A room before a round: the invitation and the seats. During a round, the same in a dialog.

import { publicLink } from "../facts.js";
import { describe, gameNamed } from "../games/index.js";
import { createRequest } from "../screens/setup.js";
import { tvButton } from "../tv/offer.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { linkBox, qrCode, reachOf } from "../ui/share.js";
import { button, iconButton } from "../ui/widgets.js";
import { seatsPanel } from "./seats.js";

/**
 * @param {App} app
 * @param {import("./room.js").RoomPage} page
 * @param {Room} room
 */
export function waitingView(app, page, room) {
  const start = iconButton("left", "Leave the room", () => page.leave());
  const top = bar(app, {
    start,
    title: describe(room.game).title,
    note: room.seat === null ? "watching" : "",
  });
  if (room.phase !== "waiting" || room.tournament)
    return h(
      "main.splash",
      h("h1", "Starting the game…"),
      page.chat.hasDraft && page.chat.panel(),
      button("Leave", () => page.askToLeave(true)),
    );
  if (room.quick) return h("div.page.narrow", { key: "queue" }, top, queue(app, page, room));
  const panels = [invitation(app, room), seatsPanel(app, room)];
  // The invitation comes first only while it is what the host is waiting on.
  const people = room.players.filter(({ ai }) => !ai);
  const isInviting = room.host_player === app.model.me?.player && people.length < 2;
  const content = h("div.stack", isInviting ? panels : panels.reverse());
  return h("div.page.room", { key: "waiting" }, top, h("main.waiting", content, page.chat.panel()));
}

/** @param {App} app */
export function showRoom(app) {
  const view = () => {
    const { room } = app.model;
    return room && [seatsPanel(app, room), invitation(app, room)];
  };
  app.show({ title: `Room ${app.model.room?.code}`, view, givesWay: true });
}

/**
 * @param {App} app
 * @param {Room} room
 */
function invitation(app, { code, game }) {
  const link = publicLink(`r/${code}`);
  const qr = qrCode(link);
  return h(
    "section.panel.invite",
    { key: "invite" },
    h(
      "div",
      h("h2.caption", "Invite friends"),
      h("p.code", code),
      qr && h("p.note", "They scan this, or tap the link."),
    ),
    qr,
    linkBox(app, link, `Play ${describe(game).title} with me`),
    reachOf(link) && h("p.warning.across.reach", reachOf(link)),
    tvButton(app, code),
  );
}

/**
 * @param {App} app
 * @param {import("./room.js").RoomPage} page
 * @param {Room} room
 */
function queue(app, page, room) {
  const game = gameNamed(room.game);
  const meanwhile = { ...createRequest(game, "computer", { level: 0 }), seeking: true };
  return h(
    "main.panel.stack.queue",
    h("div.picture", { "aria-hidden": true }, game.picture()),
    h("h2", { role: "status" }, "Looking for an opponent…"),
    h(
      "p.note",
      "The game begins as soon as somebody comes. While you play the computer, you keep your place.",
    ),
    h(
      "div.buttons",
      button("Play the computer meanwhile", () => app.send(meanwhile), { class: "primary" }),
      button("Cancel", () => page.leave()),
    ),
  );
}
