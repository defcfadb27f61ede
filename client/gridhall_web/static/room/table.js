// The screen of a round: what every game has around its board.

import { describe } from "../games/index.js";
import { reviewButton } from "../screens/replay.js";
import { progress } from "../tournament/words.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { toasts } from "../ui/toast.js";
import { button, iconButton } from "../ui/widgets.js";
import { lineButton } from "./news.js";
import { showOptions } from "./options.js";
import { showRoom } from "./waiting.js";

/** With less space than this, chat is in a dialog. The style sheets have the same query. */
export const ROOMY = matchMedia("(min-width: 896px) and (min-height: 600px)");

/**
 * @param {App} app
 * @param {import("./room.js").RoomPage} page
 * @param {Room} room
 * @param {Snapshot} snapshot
 */
export function tableView(app, page, room, snapshot) {
  const table = /** @type {Table} */ (page.table);
  const parts = table.view();
  const notes = [
    room.friendly && "Friendly, no points",
    app.model.tournament ? progress(app, app.model.tournament) : `Round ${snapshot.round}`,
    room.quick && (room.rated ? "rated" : "not rated"),
    room.seats === 1 && (room.ranked ? "ranked" : "not ranked"),
    room.seat === null && "watching",
  ];
  const replay = !room.tournament && snapshot.replay;
  const tools = room.seeking
    ? seekingButtons(app, room)
    : [
        !ROOMY.matches && page.chat.button(),
        !room.tournament &&
          button(
            [h("span.roomy", room.code), room.watcher_count > 0 && `+${room.watcher_count}`],
            () => showRoom(app),
            {
              icon: "people",
              title: room.watcher_count ? `${room.watcher_count} watching` : null,
              class: "quiet",
              "aria-label": `Room ${room.code}`,
            },
          ),
      ];
  const start = iconButton("left", "Leave the room", () => page.askToLeave());
  const isStale = !app.model.live || parts.stalled;
  const card = !isStale && parts.card;
  return h(
    "div.table",
    {
      key: room.game,
      class: [room.game, parts.isLarge && "large", card && "with-card"].filter(Boolean).join(" "),
      ...(table.swipe && page.swipes.props),
    },
    bar(app, { start, title: describe(room.game).title, note: notes.filter(Boolean).join(" · "), tools }),
    h(
      "main",
      { onpointerdown: parts.touched },
      h("div.stage", { class: isStale && "stale" }, parts.stage, isStale && staleCard(app.model)),
      h("p.hint", { role: "status" }, pauseLimit(app) || parts.hint),
      parts.players,
      ROOMY.matches && page.chat.panel(),
      h(
        "div.controls",
        h(
          "div.buttons",
          parts.actions,
          lineButton(app),
          replay &&
            h(
              "div.buttons.afterwards",
              button("Replay", () => app.go(`replay/${replay}`)),
              reviewButton(app, room.game, replay, true),
              room.can.includes("change_game") && button("Next game", () => showOptions(app)),
            ),
        ),
        parts.pad,
      ),
      card,
      !app.dialog && toasts(app),
    ),
  );
}

/**
 * The offer has its place before it comes and never takes the focus, so no input meant for the game accepts it.
 * @param {App} app
 * @param {Room} room
 */
function seekingButtons(app, { game, offer }) {
  const accept = () => app.send({ type: "quick", game });
  return [
    offer
      ? button("Accept", accept, { class: "primary", key: "accept", "aria-label": "Accept match" })
      : button("Looking…", null, { class: "quiet", key: "looking" }),
    iconButton("X", "Stop looking for a match", () => app.send({ type: "configure", seeking: false })),
  ];
}

/** @param {App} app */
function pauseLimit(app) {
  const { snapshot, clock } = app.model;
  if (snapshot?.phase !== "paused" || clock === null) return "";
  app.redrawIn(250);
  return `Somebody is in line, so the pause ends in ${Math.ceil(clock / 1000)} s.`;
}

/** @param {Model} model */
function staleCard({ link, notice }) {
  const title = ["online", "stalled"].includes(link.state) ? "Waiting for the server…" : "Reconnecting…";
  const words = `This board is not live. ${notice?.message ?? link.message ?? ""}`;
  return h("div.veil", { role: "alert" }, h("h2", title), h("p.note", words));
}
