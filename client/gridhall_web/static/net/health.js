// Asks a server over HTTP whether it is there, since a socket that fails doesn't say why.

const ANSWER_MS = 2000;

/**
 * It is `unknown` where a socket may open all the same: the link is slow, or a proxy hides the answer.
 * @param {string} socketUrl
 * @returns {Promise<"up" | "down" | "unknown">}
 */
export async function healthOf(socketUrl) {
  const url = `${socketUrl.replace(/^ws/, "http").replace(/\/$/, "")}/healthz`;
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), ANSWER_MS);
  try {
    // Another node of a cluster may have another origin. Its answer then has the status 0.
    const answer = await fetch(url, { mode: "no-cors", cache: "no-store", signal: timeout.signal });
    // A server whose database is away still takes sockets. Any other such error is its proxy's.
    if (answer.ok || (await answer.text()).startsWith("unavailable:")) return "up";
    return answer.status >= 500 ? "down" : "unknown";
  } catch {
    return timeout.signal.aborted ? "unknown" : "down";
  } finally {
    clearTimeout(timer);
  }
}
