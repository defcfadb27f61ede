// The tournaments that the player has run or played in.

import { describe, isKnown } from "../games/index.js";
import { last } from "../lists.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { counted, dateAndTime } from "../ui/words.js";

/** @implements {Page} */
export class OwnTournamentsPage {
  title = "Your tournaments";
  refreshMs = 5000;
  #app;
  /** The offsets of the pages up to the one that is shown. */
  #offsets = [0];
  /** @type {Received<"tournaments"> | null} */
  #answer = null;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** @returns {ClientMessage[]} */
  questions() {
    return [{ type: "tournaments", offset: last(this.#offsets) }];
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "tournaments") this.#answer = update;
    return undefined;
  }

  view() {
    const answer = this.#answer?.offset === last(this.#offsets) && this.#answer;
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
    return [
      rows.length
        ? h("ul.rows", rows)
        : h("p.note.empty", "Tournaments that you run or play in appear here."),
      (offset > 0 || next !== null) &&
        h(
          "div.buttons",
          button("Newer", offset ? () => this.#offsets.pop() : null),
          button("Older", next === null ? null : () => this.#offsets.push(next)),
        ),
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
    h(
      "div.grow",
      h("strong", h("bdi", name)),
      h("span.note", `${dateAndTime(date)} · ${organised ? "organiser" : "player"}`),
      h("span.note", `${describe(game).title} ${format} · ${counted(entrants, "player")}`),
    ),
    button(verb, enter, { class: !isOver && "primary", "aria-label": `${verb}: ${name}` }),
  );
}
