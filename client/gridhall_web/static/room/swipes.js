// Swipes, and presses of the arrows on screen. A swipe fires while the finger is still moving, so one stroke can turn
// twice. An arrow fires once the finger has lifted or rested on it, since a swipe may begin there too.

/** How far a finger travels, in CSS pixels, before its direction counts. */
const REACH = 16;
/** How much farther along one axis than the other. Without this, a diagonal stroke would zigzag. */
const BIAS = 1.5;
/** How long a finger lies still before it counts as a press. Waiting for every finger to lift could cost a move. */
const REST_MS = 60;
/** A resting finger wobbles by up to this many pixels. */
const WOBBLE = 4;

/** @typedef {{x: number, y: number, last?: Direction, arrow?: Direction, timer?: number}} Finger */

export class Swipes {
  /** @type {Map<number, Finger>} */
  #fingers = new Map();
  #fire;

  /** @param {(direction: Direction) => void} fire */
  constructor(fire) {
    this.#fire = fire;
  }

  /** The props of the element to swipe on. */
  props = {
    onpointerdown: (/** @type {PointerEvent} */ event) => this.#down(event),
    onpointermove: (/** @type {PointerEvent} */ event) => this.#move(event),
    onpointerup: (/** @type {PointerEvent} */ { pointerId }) => {
      this.#pressArrow(pointerId);
      this.#fingers.delete(pointerId);
    },
    onpointercancel: (/** @type {PointerEvent} */ event) => void this.#fingers.delete(event.pointerId),
    // Safari zooms on a pinch whatever the CSS says.
    mounted: (/** @type {HTMLElement} */ element) =>
      element.addEventListener("gesturestart", (event) => event.preventDefault()),
  };

  /** @param {PointerEvent} event */
  #down({ target, pointerId, pointerType, clientX: x, clientY: y }) {
    /** @type {HTMLElement | null} */
    const control = /** @type {Element} */ (target).closest("button, input, .chat, .card");
    const arrow = /** @type {Direction | undefined} */ (control?.dataset.instant);
    if (control && !arrow) return;
    const timer = arrow && setTimeout(() => this.#pressArrow(pointerId), REST_MS);
    this.#fingers.set(pointerId, { x, y, arrow, timer });
    if (pointerType === "mouse") this.#pressArrow(pointerId);
  }

  /**
   * Fire the arrow that a finger came down on, if it has fired nothing yet.
   * @param {number} pointerId
   */
  #pressArrow(pointerId) {
    const finger = this.#fingers.get(pointerId);
    clearTimeout(finger?.timer);
    if (!finger?.arrow || finger.last) return;
    finger.last = finger.arrow;
    this.#fire(finger.arrow);
  }

  /** @param {PointerEvent} event */
  #move({ pointerId, buttons, clientX: x, clientY: y }) {
    const from = this.#fingers.get(pointerId);
    if (!from || !buttons) return;
    const [across, down] = [Math.abs(x - from.x), Math.abs(y - from.y)];
    if (Math.max(across, down) > WOBBLE) clearTimeout(from.timer);
    if (Math.max(across, down) < REACH) return;
    const isClear = Math.max(across, down) >= BIAS * Math.min(across, down);
    // The first direction of a stroke always counts, or a sloppy flick would do nothing.
    const direction = across > down ? (x > from.x ? "right" : "left") : y > from.y ? "down" : "up";
    const last = isClear || !from.last ? direction : from.last;
    this.#fingers.set(pointerId, { x, y, last });
    if (last !== from.last) this.#fire(last);
  }
}
