// The first three of a tournament or of a round.

import { h } from "./dom.js";
import { counted, listed } from "./words.js";

/**
 * A long word is set smaller, since it may not be broken.
 * @param {string} label
 */
function name(label) {
  const letters = Math.max(...label.split(/[\s-]/).map((word) => word.length));
  return h("bdi", { style: { "--letters": letters } }, label);
}

/**
 * Only those with points stand on it.
 * @param {{label: string, rank: number, points: number, player?: string}[]} standings Best first.
 * @param {string} unit What the points are.
 * @param {{player: string}[]} finalists They stand on it even without points.
 */
export function podium(standings, unit = "point", finalists = []) {
  const scorers = standings.filter(
    ({ points, player }) => points > 0 || finalists.some((each) => each.player === player),
  );
  if (!scorers.length) return h("p.verdict.across", "Nobody scored a point.");
  const steps = scorers
    .slice(0, 3)
    .map(({ label, rank, points }) =>
      h("li", { "data-rank": rank }, name(label), h("div", h("strong", rank), counted(points, unit))),
    );
  const tied = scorers
    .slice(3)
    .filter(({ rank }) => rank <= 3)
    .map(({ label }) => label);
  return [
    h("ol.podium.across", { "aria-label": "Podium" }, steps),
    tied.length > 0 &&
      h(
        "p.verdict.across",
        `Place ${standings[2].rank} is shared with ${tied.length > 5 ? `${tied.length} more` : listed(tied)}.`,
      ),
  ];
}
