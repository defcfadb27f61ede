// Saves a replay as the file that `gridhall replay` and `load_replay` open: gzipped JSON.

import { ROOT } from "../storage.js";
import { h } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { button } from "../ui/widgets.js";

const PAGE = 500;

/** It sends its own requests, since a page asks only when it is drawn, and a hidden one is not. */
export class ReplayFile {
  #app;
  #id;
  /**
   * The saving that is under way: the frames so far and in all, and the page that follows them.
   * @type {{frames: number, total: number, page?: Received<"replay">} | null}
   */
  #job = null;

  /**
   * @param {App} app
   * @param {string} id
   */
  constructor(app, id) {
    this.#app = app;
    this.#id = id;
  }

  /** @param {Update} update */
  hear(update) {
    if (update.type === "replay" && update.round.id === this.#id && update.start === this.#job?.frames)
      this.#job.page = update;
  }

  view() {
    if (!this.#job) return button("Save as a file", () => this.#save(), { icon: "save" });
    return [
      h("progress", { "aria-label": "Download", max: this.#job.total, value: this.#job.frames }),
      button("Cancel", () => this.#stop(), { key: "cancel" }),
    ];
  }

  async #save() {
    const job = { frames: 0, total: 1 };
    this.#job = job;
    try {
      await this.#fetch(job);
    } catch (error) {
      console.error(error);
      this.#app.say("The file could not be made. Reload the page, and try again.", "bad");
    }
    if (this.#job === job) this.#stop();
  }

  /**
   * Each page is compressed as it comes, since the longest round would not fit in a phone's memory.
   * @param {{frames: number, total: number, page?: Received<"replay">}} job
   */
  async #fetch(job) {
    /** @type {typeof import("../lazy/gzip.js")} */
    const { Gzip } = await import(`${ROOT}static/gzip.js`);
    /** @type {Blob[]} */
    const pieces = [];
    const gzip = new Gzip((piece) => pieces.push(new Blob([piece.slice()])));
    const write = (/** @type {string} */ text, isLast = false) =>
      gzip.push(new TextEncoder().encode(text), isLast);
    while (job.frames < job.total) {
      const worked = await this.#app.send({ type: "replay", id: this.#id, start: job.frames, count: PAGE });
      if (!worked || this.#job !== job) return;
      if (job.page?.start !== job.frames || !job.page.snapshots.length) throw new Error("A page is missing.");
      const { round, options, snapshots } = job.page;
      const replay = { type: "replay", round, options, start: 0, snapshots: [] };
      const start = JSON.stringify({ format: "gridhall-replay", version: 1, replay }).slice(0, -"]}}".length);
      write((job.frames ? "," : start) + JSON.stringify(snapshots).slice(1, -1));
      job.frames += snapshots.length;
      job.total = round.frames;
    }
    write("]}}", true);
    saveFile(
      `${job.page?.round.game}-${this.#id}.gridhall`,
      new Blob(pieces, { type: "application/octet-stream" }),
    );
  }

  #stop() {
    this.#job = null;
    this.#app.redraw();
  }
}
