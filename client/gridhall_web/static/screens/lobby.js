// The front page: every way to play, and the public rooms.

import { facts, publicLink } from "../facts.js";
import { describe, GAMES, isKnown } from "../games/index.js";
import { moderateButton } from "../owner/player.js";
import { ROOT, save, saved } from "../storage.js";
import { showTournamentSetup } from "../tournament/setup.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { isolated } from "../ui/names.js";
import { button, form, pager, rowText } from "../ui/widgets.js";
import { counted } from "../ui/words.js";
import { editProfile } from "./profile.js";
import { showSetup } from "./setup.js";

const PAGE = 100;
/** @type {Record<string, string>} */
const PHASES = { waiting: "Waiting for players", over: "Between rounds" };

/** @implements {Page} */
export class LobbyPage {
  title = facts.name;
  #app;
  #offset = 0;
  /** What is in the box for a code, which is made again after an attempt to enter. */
  #typed = "";
  /** @type {Sent<"join" | "watch"> | null} */
  #last = null;
  /** @type {Received<"rooms"> | null} */
  #rooms = null;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.#findLastRoom();
  }

  async #findLastRoom() {
    const { last } = saved;
    if (!last) return;
    const answer = await fetch(`${ROOT}r/${last.code}`, { method: "HEAD" }).catch(() => null);
    if (!answer?.ok) return;
    if (answer.headers.get("Gridhall-Ways-In") !== "none") this.#last = last;
    else if (saved.last?.code === last.code) save({ last: undefined });
    this.#app.redraw();
  }

  /** @returns {ClientMessage[]} */
  questions() {
    return this.#app.session.pending.isEntering ? [] : [{ type: "list", offset: this.#offset, follow: true }];
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type !== "rooms") return;
    this.#rooms = update;
    if (!update.rooms.length) this.#offset = 0;
  }

  view() {
    const app = this.#app;
    const name = h("bdi.clip", (saved.name && app.model.me?.name) || saved.name || "Name");
    const profile = button(name, () => editProfile(app), {
      icon: "people",
      class: "quiet me",
      title: "Name and colour",
    });
    const last = this.#last;
    const emblem = h("img.emblem", { src: `${ROOT}static/icon.svg`, alt: "" });
    return h(
      "div.page",
      { key: "lobby" },
      bar(app, { start: emblem, title: facts.name, tools: profile }),
      h(
        "main.lobby",
        playNowButton(app),
        last &&
          button(`Back to ${last.code}`, () => app.enter(last), { class: "chosen across", icon: "people" }),
        GAMES.map((game) => gameCard(app, game, this.#rooms?.waiting[game.name] ?? 0)),
        h("div.stack", this.#codeBox(), links(app)),
        this.#roomList(),
      ),
      footer(),
    );
  }

  #codeBox() {
    const box = {
      name: "code",
      "aria-label": "Room code",
      placeholder: "Code",
      required: true,
      maxlength: 200,
      autocapitalize: "characters",
      autocomplete: "off",
      spellcheck: "false",
      value: this.#typed,
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => {
        this.#typed = target.value;
      },
    };
    return form(
      "form.panel.stack",
      (_, choice) => {
        const code = codeIn(this.#typed);
        this.#app.enter(choice === "watch" ? { type: "watch", code } : { type: "join", code, wait: true });
      },
      h("h2.caption", "Got a code?"),
      h("input.code-box", box),
      h("div.buttons", h("button", "Join"), h("button", { value: "watch" }, icon("eye"), "Watch")),
    );
  }

  #roomList() {
    const { rooms = [], total = 0, tournaments = [], online = 0, live_rooms = 0 } = this.#rooms ?? {};
    const lists = [
      tournaments.filter(({ game }) => isKnown(game)).map((each) => tournamentRow(this.#app, each)),
      rooms.filter(({ game }) => isKnown(game)).map((room) => roomRow(this.#app, room)),
    ].filter((rows) => rows.length);
    const turn = (/** @type {number} */ pages) => () => {
      this.#offset += pages * PAGE;
    };
    const empty = this.#rooms ? "No public room is open. Open one, or try a quick match." : "Looking…";
    return h(
      "section.panel.stack",
      h(
        "h2.caption.spread",
        h("span", total ? `Public rooms: ${total}` : "Public rooms"),
        online > 0 && h("span", `${online} online · ${counted(live_rooms, "room")}`),
      ),
      lists.length ? lists.map((rows) => h("ul.rows", rows)) : h("p.note.empty", empty),
      total > PAGE && pager(this.#offset > 0 && turn(-1), this.#offset + PAGE < total && turn(1)),
    );
  }
}

/**
 * @param {App} app
 * @param {Game} game
 * @param {number} waiting How many people want a quick match of it.
 */
function gameCard(app, game, waiting) {
  const { title, boards } = describe(game.name);
  const setup = (/** @type {Exclude<Mode, "tournament">} */ mode) => () => showSetup(app, game, mode);
  return h(
    "section.panel.game",
    { key: game.name, "aria-label": title },
    h("div.picture", { "aria-hidden": true }, game.picture()),
    h(
      "div.about",
      h("h2", title),
      waiting ? h("p.warning", `${waiting} waiting for a quick match`) : h("p.note", game.blurb),
    ),
    h(
      "div.buttons.across.ways",
      button("Play the computer", setup("computer"), { class: "primary", icon: "play" }),
      button("Quick match", () => app.enter({ type: "quick", game: game.name }), { icon: "bolt" }),
      button("New room", setup("room"), { icon: "plus" }),
      boards.includes("solo") && button(`${title} alone`, setup("alone")),
    ),
  );
}

/**
 * It asks for no name, so that one tap is enough.
 * @param {App} app
 */
function playNowButton(app) {
  const label = [h("strong", "Play now"), h("span", "Snake, free-for-all")];
  return button(label, () => app.send({ type: "play_now" }), {
    class: "primary across play-now",
    icon: "play",
    "aria-label": "Play now",
  });
}

/** @param {App} app */
function links(app) {
  return h(
    "nav.buttons",
    button("New tournament", () => showTournamentSetup(app), { icon: "people", class: "whole-row" }),
    app.model.isOwner &&
      button("Run the lobby", () => app.go("#manage"), { icon: "shield", class: "whole-row" }),
    button("Your tournaments", () => app.go("#tournaments"), { icon: "flag", class: "quiet whole-row" }),
    button("Leaderboards", () => app.go("#leaderboards"), { icon: "cup", class: "quiet" }),
    button("Your record", () => app.go("#record"), { icon: "play", class: "quiet" }),
  );
}

/**
 * @param {App} app
 * @param {Received<"rooms">["rooms"][number]} room
 */
function roomRow(app, { code, game, host, host_player, phase, players, seats, locked, open_seats }) {
  const title = `${describe(game).title}${open_seats ? " free-for-all" : ""}`;
  const hasSeat = players < seats && (open_seats || phase in PHASES) && !locked;
  return h(
    "li",
    { key: code, class: app.model.isOwner && "wraps" },
    rowText(
      host ? `${title} with ${isolated(host)}` : title,
      `${code} · ${locked ? "Locked" : (PHASES[phase] ?? "Playing")} · ${players}/${seats}`,
    ),
    h(
      "div.buttons",
      !locked &&
        button(hasSeat ? "Join" : "Line up", () => app.enter({ type: "join", code, wait: true }), {
          class: hasSeat && "primary",
          key: "join",
        }),
      button("Watch", locked ? null : () => app.enter({ type: "watch", code })),
      host_player && moderateButton(app, { player: host_player, label: host }),
    ),
  );
}

/**
 * @param {App} app
 * @param {Received<"rooms">["tournaments"][number]} tournament
 */
function tournamentRow(app, { code, game, name, format, entrants, locked }) {
  return h(
    "li",
    { key: code },
    rowText(name, `${describe(game).title} ${format} · ${counted(entrants, "player")}`),
    h(
      "div.buttons",
      !locked && button("Enter", () => app.enter({ type: "join", code }), { class: "primary", key: "join" }),
      button("Watch", () => app.enter({ type: "watch", code })),
    ),
  );
}

function footer() {
  return h(
    "footer",
    h(
      "details",
      h("summary", "Play in a window instead"),
      h("p", "With Python 3.11 or newer, in a copy of Gridhall's source, run:"),
      h("pre", `pipx install .\ngridhall ${publicLink("")}`),
    ),
  );
}

/**
 * Find the code in what was typed or pasted, which may be a whole link or message.
 * @param {string} text
 */
function codeIn(text) {
  const upper = text
    .normalize("NFKC")
    .toUpperCase()
    .replace(/.*\/R\//, "");
  return /\b[34679CFGHJKMNPRTWX]{6}\b/.exec(upper)?.[0] ?? upper.replace(/[^A-Z0-9]/g, "");
}
