// An entrant's own screen between games: their rank, and what comes next.

import { h } from "../ui/dom.js";
import { isolated } from "../ui/names.js";
import { button, figures } from "../ui/widgets.js";
import { counted } from "../ui/words.js";
import { entrants } from "./standings.js";
import { waitNotice } from "./waiting.js";
import { BREAKS, howItIsPlayed, remaining, SCORING } from "./words.js";

/**
 * @param {App} app
 * @param {Tournament} tournament
 * @param {Standing} you
 */
export function entrantView(app, tournament, you) {
  const hasBegun = tournament.phase === "running";
  const next = whatNext(tournament, you);
  const standing = {
    Rank: `${you.rank} of ${tournament.entrants}`,
    Points: you.points,
    [tournament.minutes ? "Left" : "Played"]: remaining(app, tournament),
  };
  return h(
    "main.stack",
    h(
      "section.panel.stack.own",
      h("h2", h("bdi", you.name)),
      hasBegun && figures(standing),
      next && h("p.warning", { role: "status" }, next),
      tournament.waiting_for_count > 0 && waitNotice(app, tournament),
      hasBegun && breakButton(app, you),
    ),
    h(
      "section.panel.stack",
      !hasBegun && h("h2.caption", counted(tournament.entrants, "player")),
      entrants(app, tournament),
    ),
    h("p.note", `${howItIsPlayed(tournament)} ${SCORING[tournament.format]}`),
  );
}

/**
 * @param {App} app
 * @param {Standing} you
 */
export function breakButton(app, you) {
  const on = you.status !== "break";
  return button(on ? "Take a break" : "I'm back", () => app.send({ type: "take_break", on }), {
    class: !on && "primary",
    key: "break",
  });
}

/**
 * @param {Tournament} tournament
 * @param {Standing} you
 */
function whatNext(
  { phase, organiser_name, ending, paused, rounds, entrants, waiting_for_count, notice, final },
  { status, wins, draws, losses, break_reason },
) {
  if (phase === "waiting") return `You are in. Waiting for ${isolated(organiser_name)} to start.`;
  if (ending) return "The last games are being finished.";
  if (status === "break") return `${BREAKS[break_reason ?? "asked"]} Press “I'm back” to play on.`;
  if (notice) return notice;
  if (paused) return `${isolated(organiser_name)} has paused pairing.`;
  if (final) return final.summary;
  if (rounds && wins + draws + losses >= rounds * (entrants - 1)) return "You have played all your games.";
  return waiting_for_count ? "" : "Your next game begins as soon as an opponent is free.";
}
