// An owner's screen: admission, who is connected and what is live.

import { describe, isKnown } from "../games/index.js";
import { bar } from "../ui/bar.js";
import { askBefore } from "../ui/confirm.js";
import { h } from "../ui/dom.js";
import { button, choices, form, iconButton, pager, rowText } from "../ui/widgets.js";
import { moderateButton, stateOf } from "./player.js";

/** @typedef {Received<"overview">["rooms"][number]} LiveRoom */

const PAGE = 50;
/** @type {OptionRow} */
const ADMISSION = {
  title: "Admission",
  choices: [
    ["Open", { open: true }],
    ["Closed", { open: false }],
  ],
};
/** @type {Record<string, string>} */
const KINDS = {
  quick: "quick match",
  game: "tournament game",
  public: "public room",
  private: "private room",
};

/** @implements {Page} */
export class OverviewPage {
  title = "Run the lobby";
  #app;
  #search = "";
  #offset = 0;
  /** @type {Received<"overview"> | null} */
  #overview = null;
  /**
   * The tournament for which a new organiser is being chosen.
   * @type {LiveRoom | null}
   */
  #giving = null;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** A search reads every player that the server knows. */
  get refreshMs() {
    return this.#search ? 10_000 : 2000;
  }

  /** @returns {ClientMessage[]} */
  questions() {
    // A player's dialog asks for an overview of its own, and the answers can't be told apart.
    const isWanted = this.#app.model.isOwner && !this.#app.dialog;
    return isWanted ? [{ type: "overview", search: this.#search, offset: this.#offset }] : [];
  }

  /** @param {Update} update */
  hear(update) {
    // The players are copied, since the model hides a banned one's name in the messages that it has seen.
    if (update.type === "overview" && !this.#app.dialog)
      this.#overview = { ...update, players: update.players.map((each) => ({ ...each })) };
  }

  view() {
    return h(
      "div.page.narrow",
      { key: "overview" },
      bar(this.#app, { title: this.title }),
      h("main.stack", this.#content()),
    );
  }

  #content() {
    const { me, isOwner } = this.#app.model;
    const overview = this.#overview;
    if (me && !isOwner) return h("p.panel.note.empty", "Only an owner of this lobby can see this page.");
    if (!overview) return h("p.panel.note.empty", "Looking…");
    const turn = (/** @type {number} */ pages) => () => {
      this.#offset = overview.offset + pages * PAGE;
    };
    return [
      this.#giving ? this.#givingNote(this.#giving) : [this.#admission(overview), this.#rooms(overview)],
      this.#players(overview),
      pager(overview.offset > 0 && turn(-1), overview.more && turn(1)),
    ];
  }

  /** @param {Received<"overview">} overview */
  #admission({ admission_open: open }) {
    return h(
      "section.panel.stack",
      choices(ADMISSION, { open }, (chosen) => this.#app.send({ type: "admission", open: !!chosen.open })),
      h(
        "p.note",
        open ? "Anybody with the address can come in." : "Only those who have been here can come in.",
      ),
    );
  }

  /** @param {Received<"overview">} overview */
  #rooms({ rooms, offset }) {
    const rows = rooms.map((room) =>
      h(
        "li",
        { key: room.code },
        rowText(room.summary || "Nobody is seated", factsOf(room)),
        iconButton("more", `Manage ${room.code}`, () => this.#manage(room)),
      ),
    );
    return h(
      "section.panel.stack",
      { "aria-label": "Live" },
      h("h2.caption", "Live"),
      rows.length ? h("ul.rows", rows) : h("p.note", offset ? "No more rooms." : "No room is open."),
    );
  }

  /** @param {Received<"overview">} overview */
  #players({ players, offset }) {
    const giving = this.#giving;
    const rows = players.map((each) =>
      h(
        "li",
        { key: each.player },
        rowText(each.label, stateOf(each)),
        giving
          ? !each.banned &&
              button("Give", () => this.#give(giving, each), { "aria-label": `Give it to ${each.label}` })
          : moderateButton(this.#app, each),
      ),
    );
    const search = (/** @type {string} */ text) => {
      this.#search = text.trim();
      this.#offset = 0;
    };
    const box = {
      type: "search",
      name: "search",
      "aria-label": "Name or tag",
      placeholder: "Name or tag",
      maxlength: 50,
      autocomplete: "off",
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => target.value || search(""),
    };
    return h(
      "section.panel.stack",
      { key: "players", "aria-label": "Players" },
      h("h2.caption", this.#search ? "Players found" : "Connected and banned players"),
      form("form.search", (field) => search(field("search").value), h("input", box), h("button", "Search")),
      rows.length ? h("ul.rows", rows) : h("p.note", offset ? "No more players." : "Nobody was found."),
    );
  }

  /** @param {LiveRoom} room */
  #manage(room) {
    const app = this.#app;
    const { code, kind, summary } = room;
    const takeOver = async () => {
      const player = app.model.me?.player ?? "";
      if (await app.send({ type: "hand_over", code, player })) app.enter({ type: "watch", code });
    };
    const give = () => {
      this.#giving = room;
      app.show(null);
    };
    const view = () => [
      rowText(summary, factsOf(room)),
      kind !== "unreadable" && button("Watch", () => app.enter({ type: "watch", code }), { icon: "eye" }),
      kind === "tournament" && [button("Take it over", takeOver), button("Give it to somebody", give)],
      closeButton(app, code, kind === "tournament"),
    ];
    app.show({ title: code, view });
  }

  /** @param {LiveRoom} tournament */
  #givingNote({ summary }) {
    const cancel = () => {
      this.#giving = null;
    };
    return h(
      "section.panel.stack",
      { key: "giving", mounted: () => scrollTo(0, 0) },
      h("p", "Choose the new organiser of ", h("strong", h("bdi", summary)), "."),
      button("Cancel", cancel),
    );
  }

  /**
   * @param {LiveRoom} tournament
   * @param {{player: string, label: string}} organiser
   */
  async #give({ code }, { player, label }) {
    this.#giving = null;
    if (await this.#app.send({ type: "hand_over", code, player }))
      this.#app.say([h("bdi", label), " now finds it under Your tournaments."]);
  }
}

/**
 * @param {App} app
 * @param {string} code
 * @param {boolean} isTournament
 */
function closeButton(app, code, isTournament) {
  const question = isTournament
    ? { title: `End ${code}?`, words: "The games in play are broken off. The results stay.", verb: "End it" }
    : {
        title: `Close ${code}?`,
        words: "Any round is broken off, and everybody has to leave.",
        verb: "Close it",
      };
  const label = isTournament ? "End the tournament" : "Close the room";
  return button(label, () => askBefore(app, question, { type: "close", code }), { icon: "flag" });
}

/** @param {LiveRoom} room */
function factsOf({ code, game, kind, phase }) {
  const name = /** @type {GameName} */ (game);
  return `${code} · ${isKnown(name) ? `${describe(name).title} ` : ""}${KINDS[kind] ?? kind} · ${phase}`;
}
