// Fetches one of a tournament's CSV files piece by piece, and saves it.

/** It sends its own requests, since a page asks only when it is drawn, and a hidden one is not. */
export class Download {
  isRunning = true;
  /** The rows that have come, without the heading. */
  rows = 0;
  #app;
  #code;
  #offset = 0;
  /** @type {Blob[]} */
  #pieces = [];

  /**
   * @param {App} app
   * @param {string} code
   * @param {Sent<"export">["table"]} table
   */
  constructor(app, code, table) {
    this.#app = app;
    this.#code = code;
    this.table = table;
    this.#ask();
  }

  /** @param {Update} update */
  hear(update) {
    if (
      this.isRunning &&
      update.type === "export" &&
      update.table === this.table &&
      update.offset === this.#offset
    )
      this.#add(update);
  }

  stop() {
    this.isRunning = false;
    this.#pieces = [];
  }

  async #ask() {
    const worked = await this.#app.send({
      type: "export",
      code: this.#code,
      table: this.table,
      offset: this.#offset,
    });
    if (!worked) this.stop();
  }

  /** @param {Received<"export">} piece */
  #add({ csv, next }) {
    this.rows += csv.split("\n").length - (this.#pieces.length ? 1 : 2);
    this.#pieces.push(new Blob([csv]));
    if (next === null) {
      saveFile(`gridhall-${this.#code}-${this.table}.csv`, this.#pieces);
      this.stop();
    } else {
      this.#offset = next;
      this.#ask();
    }
  }
}

/**
 * @param {string} name
 * @param {Blob[]} pieces
 */
function saveFile(name, pieces) {
  const href = URL.createObjectURL(new Blob(pieces, { type: "text/csv;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Safari reads the file only after its owner has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
