// Calls a player who is not looking, with a sound, a buzz and the page's title.

import { play } from "./sound.js";

/** Somebody who has pressed nothing for this long may be looking elsewhere. */
const IDLE_MS = 5000;
const BUZZ_MS = [200, 100, 200];

export class Attention {
  /** What the player has been called for, until they act or it is no longer so. */
  call = "";
  #actedAt = performance.now();
  /** @type {string[]} */
  #reasons = [];

  acted() {
    this.call = "";
    this.#actedAt = performance.now();
  }

  /**
   * Look at the model after an update, and call the player if there is a new reason to.
   * @param {Model} model
   */
  follow(model) {
    const before = this.#reasons;
    this.#reasons = reasons(model);
    const reason = this.#reasons.find((each) => !before.includes(each));
    if (reason && (document.hidden || performance.now() - this.#actedAt >= IDLE_MS)) {
      this.call = reason;
      play("call");
      // Before the first tap, a buzz is refused with an error in the console.
      if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
    } else if (!this.#reasons.includes(this.call)) {
      this.call = "";
    }
  }

  /**
   * Return a page's title, with any call in front.
   * @param {string} title
   */
  titled(title) {
    return this.call ? `● ${this.call} · ${title}` : title;
  }
}

/**
 * Return the reasons to look, the most urgent first. The computer waits, so it gives none.
 * @param {Model} model
 */
function reasons({ room, snapshot }) {
  if (!room || room.seat === null) return [];
  const hasOpponent = room.players.filter((each) => !each.ai).length > 1;
  const state = hasOpponent && snapshot && !snapshot.outcome && snapshot.state;
  return [
    room.offer && "An opponent is waiting",
    room.starts_ms !== null && "The round begins soon",
    state && "turn" in state && state.turn === room.seat && "Your turn",
    state && "Your game has begun",
  ].flatMap((each) => each || []);
}
