// Fetches a tournament's CSV tables piece by piece, and saves one of them, or a workbook of both.

import { publicLink } from "../facts.js";
import { ROOT } from "../storage.js";
import { saveFile } from "../ui/files.js";
import { counted } from "../ui/words.js";

/** A workbook is made in memory, which on a phone is not enough for every tournament. */
export const MOST_GAMES_IN_WORKBOOK = 20_000;
const SHEETS = { standings: "Standings", games: "Games" };

/** @typedef {Sent<"export">["table"]} TableName */

/**
 * @param {App} app
 * @param {Tournament} tournament
 * @param {"csv" | "xlsx"} format
 * @param {TableName[]} tables A CSV file has only one.
 * @returns {import("../ui/files.js").Steps}
 */
export async function* saveTables(app, { code, entrants, games_played }, format, tables) {
  const address = new URL(publicLink("")).href;
  const files = [];
  for (const table of tables) {
    const max = table === "games" ? games_played : entrants;
    const pieces = [];
    let rows = 0;
    const progress = () => ({
      value: rows,
      max,
      note: `Fetching the ${table}: ${counted(rows, "row")} so far.`,
    });
    yield progress();
    /** @type {number | null} */
    let offset = 0;
    while (offset !== null) {
      /** @type {Received<"export"> | undefined} */
      const piece = await app.fetch({ type: "export", code, table, offset, address });
      if (!piece) return;
      // The first piece has the heading too.
      rows += piece.csv.split("\n").length - (pieces.length ? 1 : 2);
      pieces.push(new Blob([piece.csv]));
      offset = piece.next;
      yield progress();
    }
    files.push(new Blob(pieces, { type: "text/csv;charset=utf-8" }));
  }
  const file = format === "csv" ? files[0] : await workbookOf(tables, files);
  // A workbook takes a while, in which it may have been cancelled.
  yield { value: 1, max: 1 };
  saveFile(format === "csv" ? `gridhall-${code}-${tables[0]}.csv` : `gridhall-${code}.xlsx`, file);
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
