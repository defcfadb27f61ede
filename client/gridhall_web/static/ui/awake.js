// Keeps a phone from locking, and a projector from going dark. Only secure pages may.

/** @type {Promise<WakeLockSentinel | null> | undefined} */
let lock;
let isRefused = false;

/**
 * The browser ends the lock when the page goes out of sight, so call this again when it is back.
 * @param {boolean} wanted
 */
export function stayAwake(wanted) {
  lock?.then((held) => held?.release());
  isRefused = false;
  lock = wanted ? navigator.wakeLock?.request("screen").catch(refused) : undefined;
}

/** Call during a tap. Safari gives no lock without one, so it refuses the first after a reload. */
export function retryStayingAwake() {
  if (isRefused) stayAwake(true);
}

function refused() {
  isRefused = !!lock;
  return null;
}
