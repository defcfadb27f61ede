// <snake-board>: a canvas with a whole number of device pixels to a cell. It is as large as fits, or moves
// under a view that follows the player's snake.

import { coloursOf } from "../../seating.js";
import { h } from "../../ui/dom.js";
import { Camera } from "./camera.js";
import { Damage } from "./damage.js";
import { paintFrame } from "./frame.js";
import { Glide } from "./glide.js";
import { paintMap } from "./map.js";
import { paintBean, paintFloor, useCells } from "./paint.js";
import { faded, skinsFor } from "./skins.js";
import { isFreeForAll } from "./standing.js";

const CALM = matchMedia("(prefers-reduced-motion: reduce)");
const FADE_MS = 1200;
const ARROW_MS = 220;
const PULSE_MS = 450;
/** The least, in CSS pixels. */
const NAME_SIZE = 12;

/**
 * `held` is drawn in place of the viewer's snake while it waits at a corner. `arrow` is their last key.
 * With `follows`, the view follows that snake if the cells would otherwise be too small.
 * @typedef {Scene & {follows?: boolean, held?: SnakeBody, arrow?: {direction: Direction, at: number}}} SnakeScene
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
  #bean = document.createElement("canvas");
  #map = Object.assign(document.createElement("canvas"), { className: "map" });
  #isMapCurrent = false;
  #camera = new Camera();
  #observer = new ResizeObserver(([{ contentRect }]) => {
    this.#space = contentRect;
    this.#paint(performance.now());
  });
  #space = { width: 0, height: 0 };
  #fitted = "";
  /** The origin at which the canvas was last painted. */
  #paintedAt = "";
  /** What the skins were made of. */
  #dressed = "";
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
    this.prepend(this.#canvas);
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
    const colours = coloursOf(scene.players, state.snakes.length);
    if (this.#dressed !== `${colours} ${scene.seat}`) {
      this.#dressed = `${colours} ${scene.seat}`;
      this.#skins = skinsFor(colours, scene.seat);
      this.#damage = new Damage(state.width, state.height);
    }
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
    const follows = old && ticks >= 0 && ticks <= 4;
    if (!follows) this.#camera.cut();
    this.#isMapCurrent = false;
    for (const [seat, snake] of state.snakes.entries()) {
      const was = follows ? old.snakes[seat] : undefined;
      if (!was) this.#diedAt[seat] = -Infinity;
      else if (was.alive) this.#diedAt[seat] = now;
      const body = (seat === scene.seat && scene.held) || snake;
      const hasReturned = snake.alive && !was?.alive;
      if (!was || hasReturned || CALM.matches) this.#glides[seat] = new Glide(body);
      else this.#glides[seat].moveTo(body, now, state.tick_ms / (scene.speed ?? 1));
    }
    if (!ticks) return;
    this.#foodBefore = follows && !CALM.matches ? old.food : state.food;
    this.#movedAt = now;
  }

  /** @param {SnakeScene} scene */
  #fit({ snapshot, follows }) {
    const { width, height } = stateOf(snapshot);
    const ratio = devicePixelRatio;
    this.#camera.fit(this.#space, { width, height }, !!follows);
    const { cell, canvas, isFollowing } = this.#camera;
    const fitted = [cell, width, height, ratio, isFollowing, canvas.width, canvas.height].join();
    if (fitted === this.#fitted) return;
    this.#fitted = fitted;
    this.#camera.cut();
    this.#isMapCurrent = false;
    this.#canvas.style.transform = "";
    this.#canvas.classList.toggle("followed", isFollowing);
    if (isFollowing) this.append(this.#map);
    else this.#map.remove();
    this.#damage = new Damage(width, height);
    this.#canvas.width = cell * canvas.width;
    this.#canvas.height = cell * canvas.height;
    this.#canvas.style.width = `${this.#canvas.width / ratio}px`;
    this.#canvas.style.height = `${this.#canvas.height / ratio}px`;
    this.#floor.width = cell * width;
    this.#floor.height = cell * height;
    const floor = contextOf(this.#floor);
    useCells(floor, cell);
    paintFloor(floor, width, height);
    this.#bean.width = this.#bean.height = cell;
    const bean = /** @type {CanvasRenderingContext2D} */ (this.#bean.getContext("2d"));
    useCells(bean, cell);
    paintBean(bean);
  }

  /** @param {number} now */
  #paint(now) {
    cancelAnimationFrame(this.#frame);
    const scene = this.#scene;
    if (!scene || !this.#space.width) return;
    const state = stateOf(scene.snapshot);
    this.#fit(scene);
    const isPanning = this.#camera.isFollowing && this.#follow(scene, now);
    const { origin } = this.#camera;
    if (this.#paintedAt !== `${origin}`) this.#damage = new Damage(state.width, state.height);
    this.#paintedAt = `${origin}`;
    const snakes = this.#snakesAt(scene, now);
    const isOnItsWay = now - this.#movedAt < state.tick_ms;
    // An eaten bean stays until the head is over it.
    const food = now - this.#movedAt < 0.6 * state.tick_ms ? this.#foodBefore : state.food;
    const nameSize = Math.max(
      NAME_SIZE * devicePixelRatio,
      this.#camera.isFollowing ? 0 : this.#floor.height / 34,
    );
    paintFrame(
      contextOf(this.#canvas),
      {
        floor: this.#floor,
        bean: this.#bean,
        cell: this.#camera.cell,
        view: this.#camera.view,
        origin,
        nameSize,
        damage: this.#damage,
      },
      food,
      snakes,
    );
    const isChanging = snakes.some(
      ({ arrow, pulse, opacity }) => arrow || pulse || (opacity < 1 && !scene.snapshot.outcome),
    );
    if (isOnItsWay || isPanning || isChanging || this.#glides.some((glide) => glide.shareAt(now) < 1)) {
      this.#frame = requestAnimationFrame(() => this.#paint(performance.now()));
    }
  }

  /**
   * Move the view with the viewer's snake, and say whether it has further to go.
   * @param {SnakeScene} scene
   * @param {number} now
   */
  #follow({ snapshot, seat }, now) {
    if (CALM.matches) this.#camera.cut();
    const [x, y] = this.#camera.aim(this.#glides[seat ?? 0].lineAt(now)[0], now);
    this.#canvas.style.transform = `translate3d(${x}px, ${y}px, 0)`;
    if (!this.#isMapCurrent) paintMap(this.#map, stateOf(snapshot), this.#skins, this.#camera.view);
    this.#isMapCurrent = true;
    return this.#camera.isMoving;
  }

  /**
   * The dead fade away, so that nobody takes them for obstacles. Once the round is over they show again,
   * unless they would have returned.
   * @param {SnakeScene} scene
   * @param {number} now
   * @returns {import("./frame.js").Drawn[]}
   */
  #snakesAt({ snapshot, players, seat: own, showNames, arrow }, now) {
    const state = stateOf(snapshot);
    const deadAtEnd = isFreeForAll(state) ? 0 : 0.8;
    const pulse = CALM.matches ? 0.5 : 1 - (now % PULSE_MS) / PULSE_MS;
    const snakes = state.snakes.map(({ alive, heading, fresh }, seat) => ({
      seat,
      alive,
      heading,
      line: this.#glides[seat].lineAt(now),
      skin: alive ? this.#skins[seat] : faded(this.#skins[seat], 0.55),
      opacity: alive ? 1 : snapshot.outcome ? deadAtEnd : 0.99 - (now - this.#diedAt[seat]) / FADE_MS,
      hasHalo: seat === own && isFreeForAll(state),
      pulse: fresh && seat === own && !snapshot.outcome ? pulse : undefined,
      name:
        alive && (showNames || (fresh && seat === own))
          ? seat === own
            ? "You"
            : players.get(seat)?.label
          : undefined,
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
