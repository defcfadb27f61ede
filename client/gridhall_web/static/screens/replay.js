// A finished round, played again.

import { publicLink } from "../facts.js";
import { describe, gameNamed, isKnown } from "../games/index.js";
import { bySeat } from "../seating.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { Download } from "../ui/files.js";
import { headline, isolated, keepingTags } from "../ui/names.js";
import { linkBox } from "../ui/share.js";
import { button, iconButton } from "../ui/widgets.js";
import { counted, listed, minutes, verdict } from "../ui/words.js";
import { Frames, isMissingRound, NO_SUCH_ROUND } from "./frames.js";
import { saveReplay } from "./replay-file.js";

const MOST_NAMED = 8;
/** More tags than this would leave a small phone no space for names. */
const MOST_TAGGED = 2;
const LEADERS = 3;

/** @implements {Page} */
export class ReplayPage {
  title = "Replay";
  #app;
  #id;
  #frames;
  #download;
  #index = 0;
  #playing = true;
  #speed = 1;
  /** When the frame on screen is to give way to the next, or 0 if it has not been shown yet. */
  #due = 0;
  /** @type {Snapshot | undefined} */
  #shown;
  #trouble = "";

  /**
   * @param {App} app
   * @param {string} id
   */
  constructor(app, id) {
    this.#app = app;
    this.#id = id;
    this.#frames = new Frames(id);
    this.#download = new Download(app);
  }

  questions() {
    return this.#trouble ? [] : this.#frames.wanted(this.#index);
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "replay") {
      this.#frames.add(update, this.#index);
      this.#index = Math.max(0, Math.min(this.#index, this.#frames.count - 1));
      if (!isKnown(update.round.game)) this.#trouble = "This page can't show that game.";
    }
    if (!isMissingRound(update)) return false;
    this.#trouble = NO_SUCH_ROUND;
    return true;
  }

  /** @param {KeyboardEvent} event */
  press({ key, target }) {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -50, PageDown: 50, Home: -Infinity, End: Infinity }[
      key
    ];
    if (step) this.#seek(this.#index + step);
    else if (key === " " && !(target instanceof HTMLButtonElement)) this.#toggle();
    else if (key === "Escape") this.#app.router.back();
    else return false;
    return true;
  }

  view() {
    const round = this.#trouble ? null : this.#frames.round;
    const share = iconButton("share", "Share this replay", () => this.#share());
    return h(
      "div.viewer",
      { key: this.#id },
      bar(this.#app, {
        title: round ? describe(round.game).title : "Replay",
        note: round ? `Replay${round.friendly ? " · friendly, no points" : ""}` : "",
        tools: share,
      }),
      h("main", round ? this.#player(round) : h("p.note.empty", this.#trouble || "Loading the replay…")),
    );
  }

  /** @param {FinishedRound} round */
  #player(round) {
    const game = gameNamed(round.game);
    this.#advance(game);
    const names = round.players.map((each) => each.label);
    const players = bySeat(round.players);
    const nameOf = (/** @type {number} */ seat) => players.get(seat)?.label ?? "";
    const snapshot = this.#shown;
    const sides = snapshot && game.sides?.(snapshot);
    const result = snapshot?.outcome && ending(round, nameOf);
    const last = this.#frames.count - 1;
    const oninput = (/** @type {{target: HTMLInputElement}} */ event) =>
      this.#seek(Number(event.target.value));
    const faster = () => {
      this.#speed = this.#speed === 4 ? 1 : this.#speed * 2;
    };
    return [
      result ? headline(result, names) : lineUp(round),
      sides &&
        h(
          "p.note.sides",
          sides.map((side, seat) => h("span.one-line", h("span", `${side}: `), keepingTags(nameOf(seat)))),
        ),
      snapshot && leaders(game, snapshot, nameOf),
      h(
        "div.board",
        snapshot && game.board({ snapshot, players, showNames: players.size > 1, speed: this.#speed }),
      ),
      h("input", { type: "range", "aria-label": "Move", min: 0, max: last, value: this.#index, oninput }),
      h(
        "div.transport",
        iconButton("left", "One move back", () => this.#seek(this.#index - 1)),
        iconButton(this.#playing ? "pause" : "play", this.#playing ? "Pause" : "Play", () => this.#toggle(), {
          class: "primary square",
          key: "play",
        }),
        iconButton("right", "One move on", () => this.#seek(this.#index + 1)),
        button(`${this.#speed}×`, faster, { class: "quiet square", title: "Speed" }),
        reviewButton(this.#app, round.game, this.#id),
        h("span.note", `${this.#index} of ${last}`),
      ),
    ];
  }

  /** @param {Game} game */
  #advance(game) {
    const now = performance.now();
    if (this.#playing && this.#due && now >= this.#due && this.#frames.at(this.#index + 1)) {
      this.#index++;
      this.#due = 0;
    }
    const snapshot = this.#frames.at(this.#index);
    if (!snapshot) return;
    this.#shown = snapshot;
    this.#playing &&= this.#index < this.#frames.count - 1;
    // The draw comes half a frame after the timer, on average.
    this.#due ||= now + game.frameMs(snapshot) / this.#speed - 8;
    if (this.#playing) this.#app.redrawIn(Math.max(4, this.#due - now));
  }

  /** @param {number} index */
  #seek(index) {
    this.#index = Math.max(0, Math.min(index, this.#frames.count - 1));
    this.#playing = false;
  }

  #toggle() {
    if (this.#index >= this.#frames.count - 1) this.#index = 0;
    this.#playing = !this.#playing;
    this.#due = 0;
  }

  #share() {
    const save = () => this.#download.start(saveReplay(this.#app, this.#id));
    const view = () => [
      linkBox(this.#app, publicLink(`replay/${this.#id}`), "A Gridhall replay"),
      this.#download.view() ?? button("Save as a file", save, { icon: "save" }),
    ];
    this.#app.show({ title: "Share this replay", view });
  }
}

/**
 * The way to a round's review, if its game has those.
 * @param {App} app
 * @param {GameName} game
 * @param {string} id
 */
export function reviewButton(app, game, id, inWords = false) {
  const open = () => app.go(`#review/${game}/${id}`);
  if (!gameNamed(game).review) return null;
  return inWords ? button("Review", open) : iconButton("bulb", "Review", open, { class: "square" });
}

/**
 * Who plays, or how many do.
 * @param {FinishedRound} round
 */
function lineUp({ players }) {
  const tagged = players.filter(({ label, tag }) => label.endsWith(` #${tag}`));
  const isCrowd = players.length > MOST_NAMED || tagged.length > MOST_TAGGED;
  const words = isCrowd ? counted(players.length, "player") : listed(players.map(({ label }) => label));
  return h("h2.one-line", keepingTags(words));
}

/**
 * The time and the leaders of a round that is played for points.
 * @param {Game} game
 * @param {Snapshot} snapshot
 * @param {(seat: number) => string} nameOf
 */
function leaders(game, snapshot, nameOf) {
  const left = game.msLeft?.(snapshot) ?? null;
  if (left === null) return null;
  const first = game.standing(snapshot, []).places.slice(0, LEADERS);
  const scores = first.map(({ seat, score }) =>
    h("span.one-line", keepingTags(nameOf(seat)), h("span", `: ${score}`)),
  );
  return h("p.note.sides.leaders", h("span", minutes(left)), scores);
}

/**
 * Say who won. Somebody who crashed among computers has lost, though the round stopped when they left.
 * @param {FinishedRound} round
 * @param {(seat: number) => string} nameOf
 */
function ending({ outcome, players }, nameOf) {
  const people = players.filter((each) => !each.bot);
  const isBrokenOff = outcome.winner === null && outcome.reason === "left";
  if (isBrokenOff && people.length === 1 && people[0].rank > 1)
    return `${isolated(nameOf(people[0].seat))} lost`;
  return verdict(outcome, nameOf, null);
}
