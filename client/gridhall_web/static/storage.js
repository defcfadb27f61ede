// What the page remembers. With storage blocked it uses the history entry, which survives a reload.

/**
 * @typedef {object} Saved
 * @property {string} [token]
 * @property {string} [name]
 * @property {string} [colour]
 * @property {string} [password]
 * @property {Sent<"join" | "watch">} [room] How to get back to the room that we are in.
 * @property {Sent<"join" | "watch">} [last] The same for the one that we were last in.
 * @property {boolean} [silent]
 * @property {Record<string, Options>} [choices] The options last chosen, by game and way to play.
 * @property {boolean} [guest] This tab is another player than the browser's usual one.
 */

/** Where the server's pages begin, behind any prefix. */
export const ROOT = new URL("../", import.meta.url);
/** A TV is remembered apart from the browser's player, so that it never takes their connection or their seat. */
export const IS_TV = /^tv\//i.test(location.pathname.slice(ROOT.pathname.length));
const PLAYER_KEY = `gridhall:${ROOT.pathname}`;
const KEY = IS_TV ? `${PLAYER_KEY} tv` : PLAYER_KEY;

/**
 * @param {() => Storage} storage Even naming a blocked one throws.
 * @returns {Saved | null}
 */
function read(storage, key = KEY) {
  try {
    const found = JSON.parse(storage().getItem(key) ?? "null");
    return typeof found === "object" ? found : null;
  } catch {
    return null;
  }
}

/** The latest that this tab has seen. It is used only where the storage has nothing, or refuses a change. */
let copy = /** @type {Saved} */ (history.state?.saved ?? {});
let isBlocked = !!history.state?.saved;

function current() {
  if (!isBlocked) copy = read(() => sessionStorage) ?? read(() => localStorage) ?? copy;
  return copy;
}

/** @param {Saved} all */
function write(all) {
  copy = all;
  try {
    if (!isBlocked) (all.guest ? sessionStorage : localStorage).setItem(KEY, JSON.stringify(all));
  } catch {
    isBlocked = true;
  }
  if (isBlocked) history.replaceState({ ...history.state, saved: all }, "");
}

/**
 * Each property is read from the storage when it is asked for, since another tab may have changed it.
 * @type {Readonly<Saved>}
 */
export const saved = new Proxy({}, { get: (_, key) => current()[/** @type {keyof Saved} */ (key)] });

/**
 * Change these properties, and leave the others as they are stored.
 * @param {Saved} changes
 */
export function save(changes) {
  write({ ...current(), ...changes });
}

/** Have a TV use the password that this browser's player has given, if they have. */
export function borrowPassword() {
  save({ password: read(() => localStorage, PLAYER_KEY)?.password ?? saved.password });
}

/**
 * Make this tab a new player, and leave the browser's usual one as it is.
 * @param {string} [name]
 */
export function becomeGuest(name) {
  write({ guest: true, name, password: saved.password, silent: saved.silent });
}
