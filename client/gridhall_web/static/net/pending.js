// The requests that have no answer yet, and what a new connection must send.

const ENTRIES = ["create", "create_tournament", "join", "watch", "quick", "play_now"];
const QUERIES = [
  "list",
  "leaderboard",
  "stats",
  "history",
  "replay",
  "review",
  "tournament_games",
  "export",
  "tournaments",
  "overview",
];
/** Sending one of these twice does no harm. */
const IDEMPOTENT = [...QUERIES, "profile", "wall", "mute"];
/** These mean the same on a new connection. Anything else, such as a move or chat, would arrive stale. */
const REPEATABLE = [...ENTRIES, ...IDEMPOTENT, "leave"];
const MAX_OPEN = 256;
const MAX_TRIES = 30;
const RETRY_MS = 1000;

/**
 * @typedef {object} OpenRequest
 * @property {ClientMessage} request
 * @property {(failure: Failure | null) => void} resolve
 * @property {boolean} standsAlone
 * @property {number} tries How often it has been sent.
 * @property {number} [timer] For the next try.
 */

/**
 * @param {ClientMessage} request
 * @returns {request is EntryRequest}
 */
export function isEntry(request) {
  return ENTRIES.includes(request.type);
}

export class Pending {
  /** @type {Map<number, OpenRequest>} */
  #open = new Map();
  #lastRef = 0;
  #transmit;

  /** @param {(request: ClientMessage) => boolean} transmit Returns false if there is no connection. */
  constructor(transmit) {
    this.#transmit = transmit;
  }

  get isEntering() {
    return [...this.#open.values()].some(({ request }) => isEntry(request));
  }

  get isLeaving() {
    return [...this.#open.values()].some(({ request }) => request.type === "leave");
  }

  /**
   * Send a request, and resolve to its failure, or to null once it has worked or a later one replaces it.
   * @param {ClientMessage} request
   * @param {boolean} standsAlone Whether it neither replaces another nor is replaced.
   * @returns {Promise<Failure | null>}
   */
  send(request, standsAlone = false) {
    for (const [ref, earlier] of this.#open)
      if (!standsAlone && !earlier.standsAlone && supersedes(request, earlier.request)) this.#close(ref);
    return new Promise((resolve) => {
      const ref = ++this.#lastRef;
      this.#open.set(ref, { request, resolve, standsAlone, tries: 0 });
      if (this.#open.size > MAX_OPEN)
        this.#close(ref, { code: "rate_limited", message: "Not sent: the server is not answering." });
      else if (!this.#try(ref) && !REPEATABLE.includes(request.type))
        this.#close(ref, { code: "disconnected", message: "Not sent: there is no connection." });
    });
  }

  /** Give up a request to enter, and return whether it may have reached the server. */
  dropEntry() {
    const found = [...this.#open].find(([, { request }]) => isEntry(request));
    if (found) this.#close(found[0]);
    return !!found?.[1].tries;
  }

  /**
   * Close the request that a message answers, or repeat it later if it may work then.
   * @param {Received<"done" | "error">} answer
   */
  answer(answer) {
    const ref = answer.ref ?? 0;
    const open = this.#open.get(ref);
    if (answer.type === "done") this.#close(ref);
    else if (!open || open.tries >= MAX_TRIES || !isTemporary(open.request, answer)) this.#close(ref, answer);
    else open.timer = setTimeout(() => this.#try(ref), RETRY_MS);
  }

  /**
   * On a new connection, repeat the open requests that still make sense, and close the others.
   * @param {string | null} held The code of the room or tournament in which the server holds our place.
   * @param {string} [shown] The code of the one that the page is in already.
   */
  resume(held, shown) {
    const stays = held && !this.isLeaving;
    for (const [ref, { request, tries }] of this.#open) {
      const code = "code" in request ? request.code : null;
      if (!REPEATABLE.includes(request.type)) {
        const message = "The connection broke, so that may not have arrived.";
        this.#close(ref, { code: "disconnected", message });
      } else if (stays && isEntry(request) && (code ? code === held && code !== shown : tries > 0)) {
        // It worked, and only its answer was lost.
        this.#close(ref);
      } else {
        this.#try(ref);
      }
    }
  }

  /** @param {number} ref */
  #try(ref) {
    const open = this.#open.get(ref);
    if (!open || !this.#transmit({ ...open.request, ref })) return false;
    clearTimeout(open.timer);
    open.tries++;
    return true;
  }

  /**
   * @param {number} ref
   * @param {{code: string, message: string}} [error]
   */
  #close(ref, error) {
    const open = this.#open.get(ref);
    this.#open.delete(ref);
    open?.resolve(error ? { ...error, type: "error", request: open.request } : null);
  }
}

/**
 * @param {ClientMessage} request
 * @param {{code: string}} error
 */
function isTemporary(request, { code }) {
  if (IDEMPOTENT.includes(request.type)) return code === "unavailable" || code === "rate_limited";
  return isEntry(request) && code === "unavailable";
}

/**
 * @param {ClientMessage} later
 * @param {ClientMessage} earlier
 */
function supersedes(later, earlier) {
  if (later.type === "mute" && earlier.type === "mute") return later.player === earlier.player;
  if (isEntry(earlier)) return isEntry(later) || later.type === "leave";
  return later.type === earlier.type && IDEMPOTENT.includes(later.type);
}
