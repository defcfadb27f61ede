// Fetching a file piece by piece, and handing it to the browser's downloads.

import { h } from "./dom.js";
import { button } from "./widgets.js";

/** @typedef {{value: number, max: number, note?: string}} Progress */
/** @typedef {AsyncGenerator<Progress>} Steps They make and save a file, and can be stopped at each `yield`. */

/** Its steps send their own requests, since a page asks only when it is drawn, and a hidden one is not. */
export class Download {
  #app;
  /** @type {Steps | null} */
  #steps = null;
  /** @type {Progress} */
  #progress = { value: 0, max: 1 };

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /**
   * Take the steps, until they are cancelled or their page is gone.
   * @param {Steps} steps
   */
  async start(steps) {
    const app = this.#app;
    const { page } = app;
    const isWanted = () => this.#steps === steps && [app.page, app.place].includes(page);
    this.#steps = steps;
    try {
      for await (const progress of steps) {
        if (!isWanted()) break;
        this.#progress = progress;
      }
    } catch (error) {
      console.error(error);
      if (isWanted()) app.say("The file could not be made. Reload the page, and try again.", "bad");
    }
    if (this.#steps === steps) this.#stop();
  }

  /** Return the progress, or null if no download is under way. */
  view() {
    if (!this.#steps) return null;
    const { value, max, note } = this.#progress;
    return [
      h("progress", { "aria-label": "Download", max, value }),
      note && h("p.note", note),
      button("Cancel", () => this.#stop(), { key: "cancel" }),
    ];
  }

  #stop() {
    this.#steps = null;
    this.#app.redraw();
  }
}

/**
 * @param {string} name
 * @param {Blob} file
 */
export function saveFile(name, file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Safari reads the file only after its owner has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
