// A league that has only the games of absent entrants left.

import { h } from "../ui/dom.js";
import { listed } from "../ui/words.js";
import { countdown } from "./words.js";

/**
 * Say whom the league waits for, and how long.
 * @param {App} app
 * @param {Tournament} tournament
 */
export function waitNotice(app, { waiting_for, waiting_for_count, wait_ms, paused, you, final }) {
  const others = waiting_for.filter(({ player }) => player !== you?.player);
  const unnamed = waiting_for_count - waiting_for.length;
  const awaited = [
    ...(others.length < waiting_for.length ? ["you"] : []),
    ...others.map(({ label }) => label),
    ...(unnamed > 0 ? [`${unnamed} more`] : []),
  ];
  const time =
    wait_ms === null
      ? `Its clock stands still ${paused ? "while pairing is paused" : "until somebody is here to play"}.`
      : ["It ends in ", h("strong", { role: "timer" }, countdown(app, wait_ms)), "."];
  return h(
    "div.wait",
    h("p.warning", { role: "status" }, `The league is waiting for ${listed(awaited)}.`),
    h("p", time),
    h("p.note", `Whoever is not back by the end forfeits ${final ? "the final" : "their unplayed games"}.`),
  );
}
