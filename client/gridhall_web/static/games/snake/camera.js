// Which part of a board is in view, where the whole of it would have cells too small to play on.

/** In CSS pixels, like every measure here. */
export const LEAST_CELL = 14;
/** Cells grow to fill an upright screen, but beyond this a player would see too little ahead. */
const MOST_CELL = 20;
/** The space around the canvas for its rim. */
export const RIM = 4;
/** The time in which the view covers about two thirds of the way to where it should be. */
const EASE_MS = 90;

/** @typedef {{width: number, height: number}} Size */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box Cells, without the last. */

export class Camera {
  /** The side of a cell, in device pixels. */
  cell = 0;
  /** The cells that the canvas holds. A larger one would cost time in each frame, in view or not. */
  canvas = { width: 0, height: 0 };
  isFollowing = false;
  isMoving = false;
  #space = { width: 0, height: 0 };
  #board = { width: 0, height: 0 };
  /** @type {Point | null} The cell in the middle of the view. */
  #middle = null;
  #aimedAt = 0;

  /**
   * @param {Size} space
   * @param {Size} board In cells.
   * @param {boolean} mayFollow
   */
  fit(space, board, mayFollow) {
    this.#space = space;
    this.#board = board;
    const sides = [(space.width - 2 * RIM) / board.width, (space.height - 2 * RIM) / board.height];
    const whole = Math.floor(Math.min(...sides) * devicePixelRatio);
    const least = Math.ceil(LEAST_CELL * devicePixelRatio);
    const filling = Math.floor(Math.min(MOST_CELL, Math.max(...sides)) * devicePixelRatio);
    this.isFollowing = mayFollow && whole < least;
    this.cell = this.isFollowing ? Math.max(least, filling) : Math.max(1, whole);
    const held = (/** @type {keyof Size} */ side) =>
      Math.min(board[side], Math.ceil((space[side] * devicePixelRatio) / this.cell) + 1);
    this.canvas = this.isFollowing ? { width: held("width"), height: held("height") } : board;
  }

  /** Have the next aim take no time. */
  cut() {
    this.#middle = null;
  }

  /**
   * Move towards a head, as far as the walls allow, and return how far the canvas is shifted from the middle.
   * @param {Point} head
   * @param {number} now
   */
  aim(head, now) {
    const side = this.cell / devicePixelRatio;
    const cells = [this.#board.width, this.#board.height];
    const goal = [this.#space.width, this.#space.height].map((space, axis) => {
      const half = Math.min(cells[axis], (space - 2 * RIM) / side) / 2;
      return Math.max(half, Math.min(head[axis] + 0.5, cells[axis] - half));
    });
    // After a rest, the move begins as if the last frame had only just been drawn.
    const share = 1 - Math.exp(-Math.min(now - this.#aimedAt, 50) / EASE_MS);
    const middle = (this.#middle ?? goal).map((from, axis) => from + (goal[axis] - from) * share);
    this.#middle = [middle[0], middle[1]];
    this.#aimedAt = now;
    this.isMoving = Math.hypot(goal[0] - middle[0], goal[1] - middle[1]) > 0.02;
    const [left, top] = this.origin;
    const shift = [left + this.canvas.width / 2 - middle[0], top + this.canvas.height / 2 - middle[1]];
    return shift.map((cells) => Math.round(cells * this.cell) / devicePixelRatio);
  }

  /** @returns {Point} The cell in the canvas's top left corner. */
  get origin() {
    const { left, top } = this.view;
    return [
      Math.min(left, this.#board.width - this.canvas.width),
      Math.min(top, this.#board.height - this.canvas.height),
    ];
  }

  /** @returns {Box} */
  get view() {
    const { width, height } = this.#board;
    const [x, y] = this.#middle ?? [width / 2, height / 2];
    const [across, down] = [this.#space.width, this.#space.height].map(
      (space) => (space * devicePixelRatio) / this.cell / 2,
    );
    return {
      left: Math.max(0, Math.floor(x - across)),
      top: Math.max(0, Math.floor(y - down)),
      right: Math.min(width, Math.ceil(x + across)),
      bottom: Math.min(height, Math.ceil(y + down)),
    };
  }
}
