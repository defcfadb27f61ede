// Who is in a room, and the host's controls.

import { describe, gameNamed } from "../games/index.js";
import { moderateButton } from "../owner/player.js";
import { editProfile } from "../screens/profile.js";
import { bySeat } from "../seating.js";
import { askBefore } from "../ui/confirm.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { button, iconButton } from "../ui/widgets.js";
import { counted } from "../ui/words.js";
import { lineButton, nameTag, nextRoundButtons } from "./news.js";
import { showOptions, summary } from "./options.js";

/**
 * @param {App} app
 * @param {Room} room
 */
export function seatsPanel(app, room) {
  const facts = [...summary(room), room.public ? "public" : "private"];
  const free = room.seats - room.players.length;
  const start = () => app.send({ type: "start" });
  const lock = () => app.send({ type: "configure", locked: !room.locked });
  return h(
    "section.panel.stack",
    { key: "seats" },
    h("h2.caption", `${room.players.length} of ${room.seats} seats taken`),
    // Above the list, which would push it from under the finger with each one added.
    room.can.includes("add_ai") && addComputer(app, room),
    h(
      "ul.rows.seats",
      room.players.map((player) => seatRow(app, room, player)),
      free > 0 && h("li.free.note", counted(free, "free seat")),
    ),
    h("p.warning.news", { role: "status" }, app.model.status),
    h(
      "div.buttons.next.pinned",
      nextRoundButtons(app),
      lineButton(app),
      free > 0 && room.can.includes("start") && button("Start now", start, { icon: "play" }),
    ),
    room.watcher_count > 0 && watchers(app, room),
    h("p.note", [...facts, room.locked && "locked"].filter(Boolean).join(" · ")),
    h(
      "div.buttons",
      room.can.includes("configure") && [
        button("Game, options", () => showOptions(app), { icon: "sliders", key: "options" }),
        button("Lock", lock, {
          icon: "lock",
          key: "lock",
          "aria-pressed": room.locked,
          class: room.locked && "chosen",
        }),
      ],
      button("Name, colour", () => editProfile(app)),
      room.seat !== null &&
        room.can.includes("step_out") &&
        button("Step out", () => app.send({ type: "step_out" }), { icon: "eye" }),
    ),
  );
}

/**
 * @param {App} app
 * @param {Room} room
 * @param {Player} player
 */
function seatRow(app, room, player) {
  const seated = bySeat(room.players);
  const colours = Array.from({ length: player.seat + 1 }, (_, seat) => seated.get(seat)?.colour ?? "#000000");
  const grace = app.model.graceOf(player);
  if (grace !== null) app.redrawIn(500);
  const badge = gameNamed(room.game).badge(player.seat, colours, room.options);
  const away = grace === null ? "away" : `away ${grace} s`;
  const isReady = player.again && !player.ai;
  return row(app, room, player, badge, [!player.connected && away, isReady && "ready"], isReady);
}

/**
 * @param {App} app
 * @param {Room} room
 */
function watchers(app, room) {
  const rows = room.watchers.map((watcher, index) => {
    const badge = watcher.in_line ? h("span.rank", index + 1) : icon("eye");
    return row(app, room, watcher, badge, [watcher.in_line && "in line", !watcher.connected && "away"]);
  });
  const more = room.watcher_count - rows.length;
  return [
    h("h2.caption", `${room.watcher_count} watching`),
    h("ul.rows.seats", rows, more > 0 && h("li.free.note", `and ${more} more`)),
  ];
}

/**
 * @param {App} app
 * @param {Room} room
 * @param {{player: string, label: string, wins: number, ai?: string | null}} person
 * @param {Content} badge
 * @param {(string | false | undefined)[]} notes
 */
function row(app, room, person, badge, notes, isReady = false) {
  const { model } = app;
  const isMe = person.player === model.me?.player;
  const isHost = person.player === room.host_player;
  const all = [
    isMe && "you",
    isHost ? "host" : person.player === room.acting_host && "acting host",
    person.wins && counted(person.wins, "win"),
    ...notes,
  ];
  return h(
    "li",
    { key: person.player, class: isReady && "ready" },
    badge,
    h("div.grow", nameTag(person), h("span.note", all.filter(Boolean).join(" · "))),
    moderateButton(app, person),
    room.can.includes("kick") &&
      !(isMe || isHost) &&
      iconButton("more", `Manage ${person.label}`, () => manage(app, person)),
  );
}

/**
 * @param {App} app
 * @param {{player: string, ai?: string | null}} person
 */
function manage(app, { player, ai }) {
  const { model } = app;
  const label = () => {
    const { players = [], watchers = [] } = model.room ?? {};
    return [...players, ...watchers].find((each) => each.player === player)?.label;
  };
  /**
   * @param {"kick" | "hand_over"} type
   * @param {string} title
   * @param {string} effect
   * @param {string} verb
   */
  const ask = (type, title, effect, verb) => () =>
    askBefore(
      app,
      () =>
        !!label() && {
          title,
          words: [h("strong", h("bdi", label())), effect, type === "kick" && warning()],
          verb,
        },
      { type, player },
    );
  function warning() {
    const { room } = model;
    const isInPlay = room && !["waiting", "over"].includes(room.phase) && room.seat !== null;
    const areBothPlaying = isInPlay && room.players.some((each) => each.player === player);
    return areBothPlaying && h("span.warning", " If you take them out of this round, you are out of it too.");
  }
  const handOver = ask(
    "hand_over",
    "Hand over the room?",
    " becomes the host, and you no longer are.",
    "Hand over",
  );
  const kick = ask("kick", "Kick them out?", " has to leave, and can't come back.", "Kick them out");
  app.show({
    get title() {
      return label() ?? "";
    },
    isOver: () => !label(),
    view: () =>
      ai
        ? [warning(), button("Remove", () => app.submit({ type: "kick", player }))]
        : [
            model.room?.can.includes("hand_over") && button("Make them the host", handOver),
            button("Kick them out for good", kick),
          ],
  });
}

/**
 * @param {App} app
 * @param {Room} room
 */
function addComputer(app, room) {
  const buttons = describe(room.game).strategies.map(([strategy, label]) =>
    button(label, () => app.send({ type: "add_ai", strategy }), {
      class: "quiet",
      "aria-label": `Add a computer: ${label}`,
    }),
  );
  return h("div.choices", h("span.note", "Add a computer"), h("div.buttons", buttons));
}
