// A round of Snake.

import { describe } from "../../facts.js";
import { dropped, nextRoundButtons } from "../../room/news.js";
import { nextLevelButton } from "../../screens/setup.js";
import { h } from "../../ui/dom.js";
import { isolated } from "../../ui/names.js";
import { play, playResult } from "../../ui/sound.js";
import { button, offerFocus } from "../../ui/widgets.js";
import { counted, verdict } from "../../ui/words.js";
import { snakeBoard, stateOf } from "./board.js";
import { LEAST_CELL, RIM } from "./camera.js";
import { podiumCard, returnNotice, scoreboard } from "./free-for-all.js";
import { fate, isFreeForAll, lengthOf, ranking, roster } from "./standing.js";
import { KEYS, Steering } from "./steering.js";

/** A snapshot that is this much overdue is missing, not just late. */
const OVERDUE_MS = 330;
/** How long a free-for-all says how to score. */
const RULES_MS = 10_000;
const TOUCH = matchMedia("(pointer: coarse)");

/**
 * Asked for once. A whole class that asked at the start of each round would pass the limit on queries.
 * @type {number | null}
 */
let longest = null;

/** @implements {Table} */
export class SnakeTable {
  #app;
  #steering;
  #snapshot;
  /** Our longest snake before this round. */
  #best = longest;
  #count = 0;

  /**
   * @param {App} app
   * @param {Snapshot} snapshot
   */
  constructor(app, snapshot) {
    this.#app = app;
    this.#snapshot = snapshot;
    this.#steering = new Steering(app);
    if (this.isPlaying() && longest === null && !app.model.tournament) app.send({ type: "stats" });
  }

  /** @returns {SnakeBody | undefined} */
  get #own() {
    return stateOf(this.#snapshot).snakes[this.#app.model.seat ?? -1];
  }

  get #canPause() {
    const { room, seat } = this.#app.model;
    return !!room?.can_pause && seat !== null && room.seat !== null && !this.#snapshot.outcome;
  }

  get #isFreeForAll() {
    return isFreeForAll(stateOf(this.#snapshot));
  }

  isPlaying() {
    const own = this.#own;
    return !this.#snapshot.outcome && !!own && (own.alive || !!own.returns_in || !!own.idle);
  }

  /** Any turn brings an idle snake back. */
  #wake() {
    if (this.isPlaying() && this.#own?.idle) this.#steering.turn(this.#own.heading);
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "stats")
      this.#best ??= update.games.find(({ game }) => game === "snake")?.best_length ?? 0;
    if (update.type !== "snapshot" || update !== this.#app.model.snapshot) return;
    const [before, was] = [this.#snapshot, this.#own];
    this.#snapshot = update;
    const own = this.#own;
    if (own && this.#best !== null) longest = Math.max(this.#best, lengthOf(own));
    this.#steering.follow(update, own);
    if (was?.alive && !own?.alive) play("crash");
    else if (update.outcome && !before.outcome) {
      if (this.#place > 1) play("lose");
      else playResult(update.outcome, this.#app.model.seat);
    } else if (before.phase === "countdown" && update.phase === "playing") play("go");
    else if (own?.alive && !was?.alive) play("go");
    else if (was && own && (this.#isFreeForAll ? own.score > was.score : lengthOf(own) > lengthOf(was)))
      play("eat");
  }

  /** @param {KeyboardEvent} event */
  press({ code, key, repeat, target }) {
    const direction = KEYS[code] ?? KEYS[key];
    const pauses = key.toLowerCase() === "p" || (key === " " && !(target instanceof HTMLButtonElement));
    if (direction && !repeat) this.swipe(direction);
    else if (!repeat) this.#wake();
    if (pauses && this.#canPause && !repeat)
      this.#app.send({ type: this.#snapshot.phase === "paused" ? "resume" : "pause" });
    return !!direction || pauses;
  }

  /** @param {Direction} direction */
  swipe(direction) {
    if (this.isPlaying() && this.#snapshot.phase !== "paused") this.#steering.turn(direction);
  }

  hide() {
    // The player didn't ask for this pause, so is not to be told that it wasn't sent.
    if (this.#app.model.link.state === "reconnecting") return;
    if (this.isPlaying() && this.#canPause && this.#snapshot.phase !== "paused")
      this.#app.send({ type: "pause" });
  }

  /** @returns {TableParts} */
  view() {
    const { model } = this.#app;
    const snapshot = this.#snapshot;
    const state = stateOf(snapshot);
    const { seat, players } = model;
    const own = this.#own;
    const { arrow, held } = this.#steering;
    const follows = this.isPlaying();
    const showNames = seat === null || snapshot.phase === "countdown";
    const isPaused = snapshot.phase === "paused";
    const pause = () => this.#app.send({ type: "pause" });
    return {
      stage: [
        snakeBoard({ snapshot, players, seat, showNames, follows, arrow, held }),
        this.#countdown(),
        follows && own && !own.alive && returnNotice(model, own, TOUCH.matches),
      ],
      players: this.#isFreeForAll ? scoreboard(model, state) : roster(model, state, this.#best),
      isLarge: this.#isFreeForAll || (follows && state.width * LEAST_CELL > innerWidth - 4 * RIM),
      touched: () => this.#wake(),
      card: isPaused
        ? this.#pauseCard()
        : snapshot.outcome
          ? this.#resultCard(snapshot.outcome)
          : this.#outCard(),
      actions:
        this.#canPause &&
        button(h("span", "Pause"), isPaused ? null : pause, {
          icon: "pause",
          key: "pause",
          class: "pause",
          "aria-label": "Pause",
        }),
      pad: this.#own && !snapshot.outcome && this.#steering.pad(this.isPlaying() && !isPaused),
      hint: this.#hint(),
      stalled: this.#isOverdue(),
    };
  }

  #isOverdue() {
    if (this.#snapshot.phase !== "playing") return false;
    const { room, snapshotAt } = this.#app.model;
    const wait = Math.max(
      room?.options.lockstep ? Number(room.options.turn_ms) : 0,
      stateOf(this.#snapshot).tick_ms,
    );
    const left = snapshotAt + wait + OVERDUE_MS - performance.now();
    if (left > 0) this.#app.redrawIn(left);
    return left <= 0;
  }

  #countdown() {
    const { clock } = this.#app.model;
    if (this.#snapshot.phase !== "countdown" || !clock) return null;
    const count = Math.ceil(clock / 1000);
    if (count !== this.#count) play("count");
    this.#count = count;
    this.#app.redrawIn(clock % 1000);
    return h("p.countdown", { key: count, role: "timer" }, count);
  }

  /** Our place among the snakes, from 1, or 0 if we only watch. */
  get #place() {
    return ranking(stateOf(this.#snapshot)).find(({ seat }) => seat === this.#app.model.seat)?.place ?? 0;
  }

  #hint() {
    const { model } = this.#app;
    if (this.#snapshot.phase === "paused" || this.#snapshot.outcome) return "";
    // In a crowd somebody is always away, and nobody waits for them.
    const news = (!this.#isFreeForAll && dropped(this.#app)) || model.status;
    if (news || !this.isPlaying()) return news;
    if (this.#snapshot.phase === "countdown" && model.room?.seats === 1) {
      return `This round ${model.room.ranked ? "counts" : "doesn't count"} for the leaderboard.`;
    }
    if (model.roundTrip > 250) return "Your connection is slow, so turns may land late. Try a slower game.";
    if (this.#isFreeForAll && stateOf(this.#snapshot).tick * stateOf(this.#snapshot).tick_ms < RULES_MS)
      return "A bean is 1 point. A rival who runs into you is 3.";
    if (TOUCH.matches) return "Swipe anywhere, or use the arrows";
    return `Arrows or WASD steer${this.#canPause ? " · Space pauses" : ""} · Esc stops`;
  }

  #pauseCard() {
    const { model } = this.#app;
    const by = this.#snapshot.paused_by ?? model.seat;
    const who = by === null || by === model.seat ? "" : `${isolated(model.nameOf(by))} paused the game. `;
    const away = dropped(this.#app);
    const resume = () => this.#app.send({ type: "resume" });
    const look = { class: "primary", mounted: offerFocus };
    return h(
      "section.panel.card",
      { key: "pause" },
      h("h2", { role: "status" }, "Paused"),
      h("p.note", away || `${who}It goes on after a countdown.`),
      this.#canPause && button(away ? "Go on without them" : "Resume", resume, look),
    );
  }

  /** While the others play on. Nobody should have to wait for computers, so their room can be swapped. */
  #outCard() {
    const app = this.#app;
    const { room } = app.model;
    if (!room || !this.#own || this.#own.alive || this.#isFreeForAll) return null;
    const ai = room.players.flatMap((player) => player.ai ?? []);
    const { seeded: _, ...options } = room.options;
    const restart = () =>
      app.enter({ type: "create", game: "snake", options: { ...options, seats: ai.length + 1 }, ai });
    return h(
      "section.panel.card.slim",
      { key: "out" },
      h("p", { role: "status" }, `You ${fate(app.model, this.#own, true)}, and are watching.`),
      ai.length + 1 === room.players.length &&
        !(room.public || room.ready || room.watcher_count) &&
        button("Play it again", restart, { class: "primary" }),
    );
  }

  /** @param {Outcome} outcome */
  #resultCard(outcome) {
    const { model } = this.#app;
    const state = stateOf(this.#snapshot);
    if (this.#isFreeForAll) return podiumCard(this.#app, state, outcome);
    const own = this.#own;
    const why = own?.cause ? `You ${fate(model, own, true)}.` : describe("snake").endings[outcome.reason];
    const place = this.#place;
    // A snake that has eaten nothing has set no record, even on a first try.
    const isRecord = own && this.#best !== null && lengthOf(own) > Math.max(this.#best, 3);
    const details = own && [
      counted(own.score, "move"),
      state.snakes.length > 1 && `place ${place} of ${state.snakes.length}`,
    ];
    return h(
      "section.panel.card",
      { key: "result" },
      h(
        "h2",
        { role: "status", class: outcome.winner !== null && outcome.winner === model.seat && "good" },
        outcome.winner === null && place > 1
          ? "You lose"
          : verdict(outcome, (seat) => model.nameOf(seat), model.seat),
      ),
      h("p.note", why),
      own &&
        h(
          "div.result",
          h("p", h("span.caption", "Length"), h("span.hero", lengthOf(own))),
          h("p.note", details?.filter(Boolean).join(" · "), isRecord && h("strong.warning", " · new best!")),
        ),
      h(
        "p.warning",
        {
          role: "status",
          class: model.room?.players.some((each) => !each.ai && each.seat !== model.seat) && "news",
        },
        dropped(this.#app) || model.status,
      ),
      h("div.buttons", nextRoundButtons(this.#app), nextLevelButton(this.#app)),
    );
  }
}
