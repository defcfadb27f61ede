// The tournaments that the player has run or played in.

import { describe, isKnown } from "../games/index.js";
import { last } from "../lists.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { button, pager, rowText } from "../ui/widgets.js";
import { counted, dateAndTime } from "../ui/words.js";

/** @implements {Page} */
export class OwnTournamentsPage {
  title = "Your tournaments";
  refreshMs = 5000;
  #app;
  /** The offsets of the pages after the first, up to the one that is shown. */
  #offsets;
  /** @type {Received<"tournaments"> | null} */
  #answer = null;

  /**
   * @param {App} app
   * @param {string[]} offsets From the path.
   */
  constructor(app, offsets) {
    this.#app = app;
    this.#offsets = offsets.map(Number).filter((offset) => offset > 0);
  }

  get #offset() {
    return last(this.#offsets) ?? 0;
  }

  /** @returns {ClientMessage[]} */
  questions() {
    return [{ type: "tournaments", offset: this.#offset }];
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "tournaments") this.#answer = update;
  }

  view() {
    const answer = this.#answer?.offset === this.#offset && this.#answer;
    return h(
      "div.page.narrow",
      { key: "tournaments" },
      bar(this.#app, { title: this.title }),
      h("main.panel.stack", answer ? this.#list(answer) : h("p.note.empty", "Looking…")),
    );
  }

  /** @param {Received<"tournaments">} page */
  #list({ tournaments, offset, next }) {
    const rows = tournaments.filter(({ game }) => isKnown(game)).map((each) => row(this.#app, each));
    const newer = () => this.#app.router.turnTo(this.#offsets.slice(0, -1));
    const older = () => this.#app.router.turnTo([...this.#offsets, next ?? 0]);
    return [
      rows.length
        ? h("ul.rows", rows)
        : h("p.note.empty", "Tournaments that you run or play in appear here."),
      pager(offset > 0 && newer, next !== null && older, ["Newer", "Older"]),
    ];
  }
}

/**
 * @param {App} app
 * @param {Received<"tournaments">["tournaments"][number]} tournament
 */
function row(app, { code, game, name, format, phase, entrants, date, organised }) {
  const isOver = phase === "over";
  const verb = isOver ? "Results" : "Go back in";
  const enter = () => app.enter({ type: isOver || organised ? "watch" : "join", code });
  return h(
    "li",
    { key: code },
    rowText(
      name,
      `${dateAndTime(date)} · ${organised ? "organiser" : "player"}`,
      `${describe(game).title} ${format} · ${counted(entrants, "player")}`,
    ),
    button(verb, enter, { class: !isOver && "primary", "aria-label": `${verb}: ${name}` }),
  );
}
