// <snake-board>: a canvas as large as fits, with a whole number of device pixels to a cell.

import { facts } from "../../facts.js";
import { h } from "../../ui/dom.js";
import { Damage } from "./damage.js";
import { paintFrame } from "./frame.js";
import { Glide } from "./glide.js";
import { paintFloor, useCells } from "./paint.js";
import { faded, skinsFor } from "./skins.js";

const CALM = matchMedia("(prefers-reduced-motion: reduce)");
const FADE_MS = 1200;
const ARROW_MS = 220;
/** The space around the canvas for its rim, in CSS pixels. */
const RIM = 4;

/**
 * `held` is drawn in place of the viewer's snake while it waits at a corner. `arrow` is their last key.
 * @typedef {Scene & {held?: SnakeBody, arrow?: {direction: Direction, at: number}}} SnakeScene
 */

/** @param {SnakeScene} scene */
export function snakeBoard(scene) {
  return h("snake-board", { scene, role: "img", "aria-label": "The Snake board" });
}

/** @param {Snapshot} snapshot */
export function stateOf(snapshot) {
  return /** @type {SnakeState} */ (snapshot.state);
}

class SnakeBoard extends HTMLElement {
  #canvas = document.createElement("canvas");
  #floor = document.createElement("canvas");
  #observer = new ResizeObserver(([{ contentRect }]) => {
    this.#space = contentRect;
    this.#paint(performance.now());
  });
  #space = { width: 0, height: 0 };
  #fitted = "";
  #cell = 0;
  #damage = new Damage(0, 0);
  #frame = 0;
  /** @type {SnakeScene | null} */
  #scene = null;
  /** @type {import("./skins.js").Skin[]} */
  #skins = [];
  /** @type {Glide[]} */
  #glides = [];
  /** @type {number[]} By seat. */
  #diedAt = [];
  /** @type {Point[]} */
  #foodBefore = [];
  #movedAt = 0;

  #repaintAll = () => {
    this.#fitted = "";
    this.#paint(performance.now());
  };

  connectedCallback() {
    this.append(this.#canvas);
    // A phone that is short of memory may wipe a canvas.
    this.#canvas.addEventListener("contextrestored", this.#repaintAll);
    document.addEventListener("visibilitychange", this.#repaintAll);
    this.#observer.observe(this);
  }

  disconnectedCallback() {
    this.#observer.disconnect();
    document.removeEventListener("visibilitychange", this.#repaintAll);
    cancelAnimationFrame(this.#frame);
  }

  /** @param {SnakeScene} scene */
  set scene(scene) {
    const now = performance.now();
    const before = this.#scene;
    const state = stateOf(scene.snapshot);
    this.#scene = scene;
    this.#skins = skinsFor(
      state.snakes.map((_, seat) => scene.players[seat]?.colour ?? facts.seat_colours[seat]),
      scene.seat,
    );
    if (before?.snapshot !== scene.snapshot || before.held !== scene.held) this.#move(scene, before, now);
    this.#paint(now);
  }

  /**
   * @param {SnakeScene} scene
   * @param {SnakeScene | null} before
   * @param {number} now
   */
  #move(scene, before, now) {
    const state = stateOf(scene.snapshot);
    const old = before?.snapshot.round === scene.snapshot.round ? stateOf(before.snapshot) : null;
    const ticks = old ? state.tick - old.tick : -1;
    // Nothing glides across a gap, such as a broken link leaves, or backwards in a replay.
    const follows = old && ticks >= 0 && ticks <= 4 && old.snakes.length === state.snakes.length;
    for (const [seat, snake] of state.snakes.entries()) {
      if (!follows) this.#diedAt[seat] = -Infinity;
      else if (old.snakes[seat].alive) this.#diedAt[seat] = now;
      const body = (seat === scene.seat && scene.held) || snake;
      if (!follows || CALM.matches) this.#glides[seat] = new Glide(body);
      else this.#glides[seat].moveTo(body, now, state.tick_ms / (scene.speed ?? 1));
    }
    if (!ticks) return;
    this.#foodBefore = follows && !CALM.matches ? old.food : state.food;
    this.#movedAt = now;
  }

  /** @param {SnakeState} state */
  #fit({ width, height }) {
    const ratio = devicePixelRatio;
    const space = Math.min((this.#space.width - 2 * RIM) / width, (this.#space.height - 2 * RIM) / height);
    const cell = Math.max(1, Math.floor(space * ratio));
    const fitted = JSON.stringify([cell, width, height, ratio, this.#skins]);
    if (fitted === this.#fitted) return;
    this.#fitted = fitted;
    this.#cell = cell;
    this.#damage = new Damage(width, height);
    this.#canvas.width = this.#floor.width = cell * width;
    this.#canvas.height = this.#floor.height = cell * height;
    this.#canvas.style.width = `${(cell * width) / ratio}px`;
    this.#canvas.style.height = `${(cell * height) / ratio}px`;
    const floor = contextOf(this.#floor);
    useCells(floor, cell);
    paintFloor(floor, width, height);
  }

  /** @param {number} now */
  #paint(now) {
    cancelAnimationFrame(this.#frame);
    const scene = this.#scene;
    if (!scene || !this.#space.width) return;
    const state = stateOf(scene.snapshot);
    this.#fit(state);
    const snakes = this.#snakesAt(scene, now);
    const isOnItsWay = now - this.#movedAt < state.tick_ms;
    // An eaten bean stays until the head is over it.
    const food = now - this.#movedAt < 0.6 * state.tick_ms ? this.#foodBefore : state.food;
    paintFrame(
      contextOf(this.#canvas),
      { floor: this.#floor, cell: this.#cell, damage: this.#damage },
      food,
      snakes,
    );
    const isChanging = snakes.some(({ arrow, opacity }) => arrow || (opacity < 1 && !scene.snapshot.outcome));
    if (isOnItsWay || isChanging || this.#glides.some((glide) => glide.shareAt(now) < 1)) {
      this.#frame = requestAnimationFrame(() => this.#paint(performance.now()));
    }
  }

  /**
   * The dead fade away, so that nobody takes them for obstacles. Once the round is over they show again.
   * @param {SnakeScene} scene
   * @param {number} now
   * @returns {import("./frame.js").Drawn[]}
   */
  #snakesAt({ snapshot, players, seat: own, showNames, arrow }, now) {
    const snakes = stateOf(snapshot).snakes.map(({ alive, heading }, seat) => ({
      seat,
      alive,
      heading,
      line: this.#glides[seat].lineAt(now),
      skin: alive ? this.#skins[seat] : faded(this.#skins[seat], 0.55),
      opacity: alive ? 1 : snapshot.outcome ? 0.8 : 0.99 - (now - this.#diedAt[seat]) / FADE_MS,
      name: alive && showNames ? (seat === own ? "You" : players[seat]?.name) : undefined,
      arrow: alive && seat === own && arrow && now - arrow.at < ARROW_MS ? arrow.direction : undefined,
    }));
    return snakes.filter(({ opacity }) => opacity > 0);
  }
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
}

customElements.define("snake-board", SnakeBoard);
