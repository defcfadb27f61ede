// Keys, swipes and the buttons on screen become turns.

import { h } from "../../ui/dom.js";
import { button } from "../../ui/widgets.js";
import { stateOf } from "./board.js";
import { STEPS } from "./paint.js";

/**
 * By place on the keyboard, so that WASD is ZQSD on a French one.
 * @type {Record<string, Direction>}
 */
export const KEYS = {
  ArrowUp: "up",
  ArrowLeft: "left",
  ArrowDown: "down",
  ArrowRight: "right",
  KeyW: "up",
  KeyA: "left",
  KeyS: "down",
  KeyD: "right",
};
const LIT_MS = 220;
/** The longest round trip that the server makes up for. */
const LATEST_MS = 250;
const SLACK_MS = 50;

export class Steering {
  /** @type {{direction: Direction, at: number} | undefined} */
  arrow;
  /** @type {{snake: SnakeBody, tick: number, until: number} | undefined} */
  #corner;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** Our snake as it was at the corner, while a turn is on its way. Drawn so, it never overshoots. */
  get held() {
    return this.#corner?.snake;
  }

  /** @param {Direction} direction */
  turn(direction) {
    const { snapshot, seat, room, roundTrip } = this.#app.model;
    if (!snapshot || seat === null) return;
    const { tick, tick_ms, snakes } = stateOf(snapshot);
    const now = performance.now();
    const sent = this.#app.session.sendUnanswered({
      type: "turn",
      direction,
      seen: this.#corner?.tick ?? tick,
    });
    const [[dx, dy], ahead] = [STEPS[direction], STEPS[snakes[seat].heading]];
    const isCorner = dx * ahead[0] + dy * ahead[1] === 0;
    if (
      sent &&
      isCorner &&
      snakes[seat].alive &&
      snapshot.phase === "playing" &&
      room?.options.late_turns &&
      !room.options.lockstep
    ) {
      this.#corner ??= {
        snake: snakes[seat],
        tick,
        until: now + Math.min(roundTrip, LATEST_MS) + tick_ms + SLACK_MS,
      };
    }
    this.arrow = { direction, at: now };
    this.#app.redraw();
  }

  /**
   * Stop waiting at the corner once the snake has turned, or evidently won't.
   * @param {Snapshot} snapshot
   * @param {SnakeBody | undefined} own
   */
  follow(snapshot, own) {
    if (!this.#corner) return;
    const { snake, until } = this.#corner;
    const across = STEPS[snake.heading][0] ? 1 : 0;
    const goesStraight =
      own?.alive && own.heading === snake.heading && own.head[across] === snake.head[across];
    if (!goesStraight || snapshot.phase !== "playing" || performance.now() > until) this.#corner = undefined;
  }

  /**
   * A finger on a button may be the start of a swipe, so room/swipes.js decides what it means.
   * @param {boolean} enabled
   */
  pad(enabled) {
    const lit = this.arrow && performance.now() - this.arrow.at < LIT_MS && this.arrow.direction;
    if (lit) this.#app.redrawIn(LIT_MS);
    const buttons = Object.values(KEYS)
      .slice(0, 4)
      .map((direction) =>
        button(null, null, {
          icon: direction,
          class: `${direction} ${lit === direction ? "primary" : ""}`,
          "aria-label": direction[0].toUpperCase() + direction.slice(1),
          disabled: !enabled,
          "data-instant": direction,
          // A click with no pointer comes from a keyboard or a screen reader.
          onclick: (/** @type {MouseEvent} */ event) => void (event.detail || this.turn(direction)),
        }),
      );
    return h("div.pad", buttons);
  }
}
