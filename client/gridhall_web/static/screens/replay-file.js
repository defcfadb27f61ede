// Saves a replay as the file that `gridhall replay` and `load_replay` open: gzipped JSON.

import { ROOT } from "../storage.js";
import { saveFile } from "../ui/files.js";

const PAGE = 500;

/**
 * Each page is compressed as it comes, since the longest round would not fit in a phone's memory.
 * @param {App} app
 * @param {string} id
 * @returns {import("../ui/files.js").Steps}
 */
export async function* saveReplay(app, id) {
  yield { value: 0, max: 1 };
  /** @type {typeof import("../lazy/gzip.js")} */
  const { Gzip } = await import(`${ROOT}static/gzip.js`);
  /** @type {Blob[]} */
  const pieces = [];
  const gzip = new Gzip((piece) => pieces.push(new Blob([piece.slice()])));
  const write = (/** @type {string} */ text, isLast = false) =>
    gzip.push(new TextEncoder().encode(text), isLast);
  let page;
  let frames = 0;
  do {
    page = await app.fetch({ type: "replay", id, start: frames, count: PAGE });
    if (!page) return;
    const { round, options, snapshots } = page;
    if (round.id !== id || page.start !== frames || !snapshots.length) throw new Error("A page is missing.");
    const replay = { type: "replay", round, options, start: 0, snapshots: [] };
    const start = JSON.stringify({ format: "gridhall-replay", version: 1, replay }).slice(0, -"]}}".length);
    write((frames ? "," : start) + JSON.stringify(snapshots).slice(1, -1));
    frames += snapshots.length;
    yield { value: frames, max: round.frames };
  } while (frames < page.round.frames);
  write("]}}", true);
  saveFile(`${page.round.game}-${id}.gridhall`, new Blob(pieces, { type: "application/octet-stream" }));
}
