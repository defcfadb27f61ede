// Draws QR codes in the page. It is built apart, and loaded only when one is shown.

import { encode } from "uqr";

/**
 * Return an SVG path, and the side of the square that holds it with a margin.
 * @param {string} link
 */
export function qrPath(link) {
  const { data, size } = encode(link, { ecc: "M", border: 3 });
  const cells = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return { path: cells.join(""), side: size };
}
