// Safari clears a site's storage after a week without a visit, but keeps a cookie that its server has set.

import { IS_TV, ROOT, save, saved } from "../storage.js";

// Servers on different ports of one host share their cookies, so each has a folder of its own.
const PAGE = `${ROOT}port-${ROOT.port}/token-copy${ROOT.protocol === "https:" ? "?secure" : ""}`;
const ANSWER_MS = 5000;
const RESTORE_TRIES = 5;
const RETRY_MS = 1000;

/**
 * @param {string} action
 * @returns {Promise<string | null>} Null, if the server can't answer just now.
 */
function ask(action) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), ANSWER_MS);
  return fetch(PAGE, { headers: { "Gridhall-Copy": action }, signal: timeout.signal, keepalive: true })
    .then((answer) => (answer.ok ? answer.text() : answer.status === 429 || answer.status >= 500 ? null : ""))
    .catch(() => null);
}

/** Have the server keep the browser's token and name in a cookie, or delete it if there is no token. */
export async function keepCopy() {
  if (IS_TV || saved.guest) return;
  const fields = new URLSearchParams({ token: saved.token ?? "", name: saved.name ?? "" });
  await ask(saved.token ? `set ${encodeURIComponent(`${fields}`).replace(/\*/g, "%2A")}` : "set");
}

/** Bring the token and the name back, if the storage has lost them. */
export async function restoreCopy() {
  if (IS_TV || saved.guest || saved.token) return;
  let copy = await ask("get");
  // Going on without it would make a new player, whose token then replaces the copy.
  for (let tries = 1; copy === null && tries < RESTORE_TRIES; tries++) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    copy = await ask("get");
  }
  const fields = new URLSearchParams(decodeURIComponent(copy ?? ""));
  const token = fields.get("token");
  if (token && !saved.token) save({ token, name: fields.get("name") || undefined });
}
