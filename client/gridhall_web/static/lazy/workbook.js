// Makes an .xlsx file of a tournament's CSV tables. It is built apart, and loaded only when one is asked for.

import { csvParseRows } from "d3-dsv";
import writeExcelFile from "write-excel-file/universal";

/** The apostrophes that the server's CSV puts before what a spreadsheet would take for a formula. */
const PROTECTION = /(^|;)'(?=[\s"']*[=+\-@＝＋－＠])/g;
const NUMBERS = ["Rank", "Points", "Wins", "Draws", "Losses", "Won by forfeit", "Lost by forfeit"];
const DATE = "Ended (UTC)";
const MAX_WIDTH = 40;

/** @param {Record<string, string>} tables The CSV of each sheet, by its name. */
export function workbook(tables) {
  return writeExcelFile(Object.entries(tables).map(([name, csv]) => sheet(name, csv))).toBlob();
}

/**
 * @param {string} name
 * @param {string} csv
 */
function sheet(name, csv) {
  const [headings, ...rows] = csvParseRows(csv);
  const widthOf = (/** @type {number} */ column) =>
    rows.reduce((most, row) => Math.max(most, row[column].length), headings[column].length);
  return {
    sheet: name,
    stickyRowsCount: 1,
    columns: headings.map((_, column) => ({ width: Math.min(MAX_WIDTH, widthOf(column) + 2) })),
    data: [
      headings.map((value) => ({ value, fontWeight: /** @type {const} */ ("bold") })),
      ...rows.map((row) => row.map((text, column) => cell(text, headings[column]))),
    ],
  };
}

/**
 * @param {string} text
 * @param {string} heading
 */
function cell(text, heading) {
  if (!text) return null;
  if (NUMBERS.includes(heading)) return { type: Number, value: Number(text) };
  if (heading === DATE)
    return { type: Date, value: new Date(`${text.replace(" ", "T")}Z`), format: "yyyy-mm-dd hh:mm:ss" };
  // In this format, _x0041_ stands for "A" unless its first underscore is escaped in the same way.
  const value = text.replace(PROTECTION, "$1").replace(/_(?=x[0-9a-f]{4}_)/gi, "_x005F_");
  // The text format keeps a name as it is when its cell is edited.
  return { type: String, value, format: "@" };
}
