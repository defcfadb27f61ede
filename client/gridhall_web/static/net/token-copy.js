// Safari clears a site's storage after a week without a visit, but keeps a cookie that its server has set.

import { IS_TV, ROOT, save, saved } from "../storage.js";

// Servers on different ports of one host share their cookies, so each has a folder of its own.
const PAGE = `${ROOT}port-${ROOT.port}/token-copy${ROOT.protocol === "https:" ? "?secure" : ""}`;
const ANSWER_MS = 5000;

/**
 * @param {string} action
 * @returns {Promise<string>} Nothing, if the server doesn't answer.
 */
function ask(action) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), ANSWER_MS);
  return fetch(PAGE, { headers: { "Gridhall-Copy": action }, signal: timeout.signal, keepalive: true })
    .then((answer) => (answer.ok ? answer.text() : ""))
    .catch(() => "");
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
  const fields = new URLSearchParams(decodeURIComponent(await ask("get")));
  const token = fields.get("token");
  if (token && !saved.token) save({ token, name: fields.get("name") || undefined });
}
