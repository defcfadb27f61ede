// The frames of a replay. Only the pages near the one on screen are kept, so a round of any length costs
// the same, and so does a server that claims an absurd one.

const PAGE = 200;
const MOST_FRAMES = 1_000_000;
export const NO_SUCH_ROUND = "There is no such round. Check the link; old rounds may also have been deleted.";

/**
 * Say whether the server can't find the round of a replay or a review.
 * @param {Update} update
 */
export function isMissingRound(update) {
  return (
    update.type === "error" &&
    ["replay", "review"].includes(update.request?.type ?? "") &&
    ["no_such_round", "bad_message"].includes(update.code)
  );
}

export class Frames {
  /** @type {FinishedRound | null} */
  round = null;
  count = 0;
  #id;
  /** @type {Map<number, Snapshot>} */
  #snapshots = new Map();

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
  }

  /** @param {number} index */
  at(index) {
    return this.#snapshots.get(index);
  }

  /**
   * Return the request for the first frames from `index` on that we lack, if they will soon be needed.
   * @param {number} index
   * @returns {Sent<"replay">[]}
   */
  wanted(index) {
    let start = index;
    while (this.#snapshots.has(start) && start < index + PAGE) start++;
    const isNeeded = !this.round || (start < this.count && start < index + PAGE);
    return isNeeded ? [{ type: "replay", id: this.#id, start, count: PAGE }] : [];
  }

  /**
   * @param {Received<"replay">} page
   * @param {number} index The frame on screen.
   */
  add({ round, start, snapshots }, index) {
    if (round.id !== this.#id) return;
    this.round = round;
    // A page with nothing in it is the end, whatever the round claims.
    this.count = Math.min(round.frames, snapshots.length ? this.count || MOST_FRAMES : start);
    for (const [offset, snapshot] of snapshots.entries()) this.#snapshots.set(start + offset, snapshot);
    for (const kept of this.#snapshots.keys()) {
      if (Math.abs(kept - index) > 5 * PAGE) this.#snapshots.delete(kept);
    }
  }
}
