// Fetches a tournament's CSV tables piece by piece, and saves one of them, or a workbook of both.

import { publicLink } from "../facts.js";
import { ROOT } from "../storage.js";
import { saveFile } from "../ui/files.js";

/** A workbook is made in memory, which on a phone is not enough for every tournament. */
export const MOST_GAMES_IN_WORKBOOK = 20_000;
const SHEETS = { standings: "Standings", games: "Games" };

/** @typedef {Sent<"export">["table"]} TableName */

/** It sends its own requests, since a page asks only when it is drawn, and a hidden one is not. */
export class Download {
  isRunning = true;
  /** The rows of the current table that have come, without the heading. */
  rows = 0;
  #app;
  #code;
  #format;
  #tables;
  #offset = 0;
  /**
   * The pieces of each table that has been begun.
   * @type {Blob[][]}
   */
  #pieces = [[]];

  /**
   * @param {App} app
   * @param {string} code
   * @param {"csv" | "xlsx"} format
   * @param {TableName[]} tables A CSV file has only one.
   */
  constructor(app, code, format, tables) {
    this.#app = app;
    this.#code = code;
    this.#format = format;
    this.#tables = tables;
    this.#ask();
  }

  /** The table that is being fetched. */
  get table() {
    return this.#tables[this.#pieces.length - 1];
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
    this.#app.redraw();
  }

  async #ask() {
    const worked = await this.#app.send({
      type: "export",
      code: this.#code,
      table: this.table,
      offset: this.#offset,
      address: new URL(publicLink("")).href,
    });
    if (!worked) this.stop();
  }

  /** @param {Received<"export">} piece */
  #add({ csv, next }) {
    const pieces = this.#pieces[this.#pieces.length - 1];
    this.rows += csv.split("\n").length - (pieces.length ? 1 : 2);
    pieces.push(new Blob([csv]));
    if (next === null && this.#pieces.length === this.#tables.length) return void this.#save();
    if (next === null) {
      this.#pieces.push([]);
      this.rows = 0;
    }
    this.#offset = next ?? 0;
    this.#ask();
  }

  async #save() {
    const files = this.#pieces.map((pieces) => new Blob(pieces, { type: "text/csv;charset=utf-8" }));
    try {
      if (this.#format === "csv") saveFile(`gridhall-${this.#code}-${this.table}.csv`, files[0]);
      else {
        const file = await workbookOf(this.#tables, files);
        if (this.isRunning) saveFile(`gridhall-${this.#code}.xlsx`, file);
      }
    } catch (error) {
      console.error(error);
      this.#app.say("The file could not be made. Reload the page, and try again.", "bad");
    }
    this.stop();
  }
}

/**
 * @param {TableName[]} tables
 * @param {Blob[]} files
 */
async function workbookOf(tables, files) {
  /** @type {typeof import("../lazy/workbook.js")} */
  const { workbook } = await import(`${ROOT}static/workbook.js`);
  // Reading a blob as text drops the byte order mark.
  const texts = await Promise.all(files.map((file) => file.text()));
  return workbook(Object.fromEntries(tables.map((table, index) => [SHEETS[table], texts[index]])));
}
