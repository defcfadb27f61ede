// Makes an .xlsx file of a tournament's CSV tables. It is built apart, and loaded only when one is asked for.

import { csvParseRows } from "d3-dsv";
import writeExcelFile from "write-excel-file/universal";
import {
  getCellAddress,
  getOrderOfSiblings,
  getSelfClosingTagMarkup,
  insertElementMarkupAccordingToOrderOfSiblings,
} from "write-excel-file/utility";

/** The apostrophes that the server's CSV puts before what a spreadsheet would take for a formula. */
const PROTECTION = /(^|;)'(?=[\s"']*[=+\-@＝＋－＠])/g;
const NUMBERS = ["Rank", "Points", "Wins", "Draws", "Losses", "Won by forfeit", "Lost by forfeit"];
const DATE = "Ended (UTC)";
const LINK = "Link";
const HYPERLINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink";
const MAX_WIDTH = 40;

/** @param {Record<string, string>} tables The CSV of each sheet, by its name. */
export function workbook(tables) {
  const sheets = Object.entries(tables).map(([name, csv]) => ({ name, table: csvParseRows(csv) }));
  const features = [hyperlinks(sheets.map(({ table }) => linksOf(table)))];
  return writeExcelFile(
    sheets.map(({ name, table }) => sheet(name, table)),
    { features },
  ).toBlob();
}

/** @param {string[][]} table */
function linksOf([headings, ...rows]) {
  const column = headings.indexOf(LINK);
  return rows.flatMap((row, index) =>
    row[column] ? [{ id: `link${index}`, ref: getCellAddress(index + 1, column), url: row[column] }] : [],
  );
}

/**
 * The library has no links of its own, and a HYPERLINK formula stays empty in Excel's protected view.
 * @param {ReturnType<typeof linksOf>[]} links By sheet.
 * @returns {import("write-excel-file/universal").Feature<Blob>}
 */
function hyperlinks(links) {
  const SHEET = "xl/worksheets/sheet{id}.xml";
  return {
    files: {
      transform: {
        [SHEET]: {
          transform(xml, _, { sheetIndex }) {
            const tags = links[sheetIndex].map(({ id, ref }) =>
              getSelfClosingTagMarkup("hyperlink", { ref, "r:id": id }),
            );
            if (!tags.length) return xml;
            const element = `<hyperlinks>${tags.join("")}</hyperlinks>`;
            const order = getOrderOfSiblings(SHEET, "worksheet") ?? [];
            return insertElementMarkupAccordingToOrderOfSiblings(xml, element, order, "worksheet");
          },
        },
        "xl/worksheets/_rels/sheet{id}.xml.rels": {
          insert: (_, { sheetIndex }) =>
            links[sheetIndex]
              .map(({ id, url }) => ({ Id: id, Type: HYPERLINK, Target: url, TargetMode: "External" }))
              .map((attributes) => getSelfClosingTagMarkup("Relationship", attributes))
              .join(""),
        },
      },
    },
  };
}

/**
 * @param {string} name
 * @param {string[][]} table
 */
function sheet(name, [headings, ...rows]) {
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
  if (heading === LINK) return { type: String, value: text, textColor: "#0563C1" };
  if (heading === DATE)
    return { type: Date, value: new Date(`${text.replace(" ", "T")}Z`), format: "yyyy-mm-dd hh:mm:ss" };
  // In this format, _x0041_ stands for "A" unless its first underscore is escaped in the same way.
  const value = text.replace(PROTECTION, "$1").replace(/_(?=x[0-9a-f]{4}_)/gi, "_x005F_");
  // The text format keeps a name as it is when its cell is edited.
  return { type: String, value, format: "@" };
}
