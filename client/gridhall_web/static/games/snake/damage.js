// Which cells of the board must be painted again. Between two frames only heads and tails move, so with this
// a frame costs about the same whatever the snakes' length, even where a canvas has no graphics card.

/** Clipping to more stretches of cells than this costs more than painting the whole view. */
const MOST_RUNS = 80;

/** Each frame notes what lies on each cell, as a number. A cell whose number has changed is damaged. */
export class Damage {
  #width;
  #height;
  #before;
  #now;
  #frame = 0;
  #view = { left: 0, top: 0, right: 0, bottom: 0 };

  /**
   * At first, every cell is damaged.
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.#width = width;
    this.#height = height;
    this.#before = new Float64Array(width * height);
    this.#now = new Float64Array(width * height);
  }

  /** @param {import("./camera.js").Box} view Nothing outside it is painted, so it is damaged when it comes in. */
  nextFrame(view) {
    const { left, top, right, bottom } = this.#view;
    for (let y = 0; y < this.#height; y++) {
      const row = y * this.#width;
      const isInView = y >= top && y < bottom;
      this.#now.fill(-1, row, row + (isInView ? left : this.#width));
      this.#now.fill(-1, row + right, row + this.#width);
    }
    this.#view = view;
    [this.#before, this.#now] = [this.#now, this.#before.fill(0)];
    this.#frame++;
  }

  /**
   * Note something that stays within its cell, and looks the same as long as `look` is.
   * @param {Point} cell
   * @param {number} look
   */
  note(cell, look) {
    this.#now[cell[1] * this.#width + cell[0]] += look;
  }

  /**
   * Note something that may look different in each frame, and reaches this many cells from its place.
   * @param {Point} place
   */
  noteMoving([x, y], across = 1, down = across) {
    const [left, right] = [
      Math.max(0, Math.floor(x - across)),
      Math.min(this.#width - 1, Math.ceil(x + across)),
    ];
    for (
      let row = Math.max(0, Math.floor(y - down));
      row <= Math.ceil(y + down) && row < this.#height;
      row++
    ) {
      this.#now.fill(1e6 * this.#frame, row * this.#width + left, row * this.#width + right + 1);
    }
  }

  /**
   * Note a snake's body. Its ends are moving, and so is whatever lies between two cells.
   * @param {Point[]} line
   * @param {number} look From 1 to 9,000.
   */
  noteLine(line, look) {
    for (let index = 0; index < line.length; index++) {
      const before = line[index - 1];
      const point = line[index];
      const after = line[index + 1];
      if (before && after && isOnCell(before) && isOnCell(point) && isOnCell(after)) {
        this.note(point, look * 100 + sideOf(point, before) * 10 + sideOf(point, after));
      } else {
        this.noteMoving(point, 0.5);
      }
    }
  }

  /** Return boxes that cover the damaged cells: x, y, width and height. */
  boxes() {
    const runs = [...this.#runs()];
    if (runs.length <= MOST_RUNS) return runs;
    const { left, top, right, bottom } = this.#view;
    this.#before.fill(-1);
    return [[left, top, right - left, bottom - top]];
  }

  *#runs() {
    const { left, top, right, bottom } = this.#view;
    for (let y = top; y < bottom; y++) {
      for (let x = left, start = left; x <= right; x++) {
        const index = y * this.#width + x;
        if (x < right && this.#now[index] !== this.#before[index]) continue;
        if (x > start) yield [start, y, x - start, 1];
        start = x + 1;
      }
    }
  }

  /**
   * Return the stretches of a line that touch damaged cells.
   * @param {Point[]} line
   */
  partsOf(line) {
    /** @type {Point[][]} */
    const parts = [];
    let last = -2;
    const damaged = line.map((point) => this.has(point));
    for (let index = 0; index < line.length; index++) {
      if (!(damaged[index - 1] || damaged[index] || damaged[index + 1])) continue;
      if (index !== last + 1) parts.push([]);
      parts[parts.length - 1].push(line[index]);
      last = index;
    }
    return parts;
  }

  /** @param {Point} place */
  has(place) {
    const index = Math.round(place[1]) * this.#width + Math.round(place[0]);
    return this.#now[index] !== this.#before[index] && this.isNearView(place);
  }

  /** @param {Point} place */
  isNearView([x, y]) {
    const { left, top, right, bottom } = this.#view;
    return x > left - 2 && x < right + 1 && y > top - 2 && y < bottom + 1;
  }
}

/** @param {Point} place */
function isOnCell(place) {
  return Number.isInteger(place[0]) && Number.isInteger(place[1]);
}

/**
 * Number the side of a cell on which its neighbour lies.
 * @param {Point} cell
 * @param {Point} neighbour
 */
function sideOf(cell, neighbour) {
  return 4 + neighbour[0] - cell[0] + 3 * (neighbour[1] - cell[1]);
}
