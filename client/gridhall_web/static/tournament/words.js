// What is said about a tournament.

import { facts } from "../facts.js";
import { counted, minutes } from "../ui/words.js";

export const { scoring: SCORING, breaks: BREAKS } = facts.tournament;

/**
 * Say how a tournament is played.
 * @param {{format: Tournament["format"], for_bots?: boolean, has_final?: boolean}} tournament
 */
export function howItIsPlayed({ format, for_bots, has_final }) {
  const said = facts.tournament;
  return [said.formats[format], has_final && said.final, for_bots && said.for_bots].filter(Boolean).join(" ");
}

/**
 * Say how much of a tournament is left: a time, or a count of games.
 * @param {App} app
 * @param {Tournament} tournament
 */
export function remaining(app, { phase, ending, final, left_ms, games_played, games_total }) {
  if (final) return "The final";
  if (ending) return "Last games";
  if (games_total !== null || left_ms === null)
    return `${games_played.toLocaleString("en")} of ${counted(games_total ?? 0, "game")}`;
  return countdown(app, left_ms, phase === "running");
}

/**
 * Return what is left by now of a time that the tournament's latest message gave.
 * @param {App} app
 * @param {number} ms
 */
export function countdown(app, ms, hasStarted = true) {
  const runs = hasStarted && app.model.live;
  const left = Math.max(0, ms - (runs ? performance.now() - app.model.tournamentAt : 0));
  if (runs) app.redrawIn(left % 1000 || 1000);
  return minutes(left);
}

/**
 * Say how many of an entrant's wins and losses were forfeits, if any were.
 * @param {Standing} line
 */
export function forfeits({ forfeits_won: won, forfeits_lost: lost }) {
  const counts = [won && `${won} won`, lost && `${lost} lost`].filter(Boolean);
  return counts.length ? `${counts.join(", ")} by forfeit` : "";
}

/**
 * Say what leaving means for an entrant.
 * @param {Tournament} tournament
 */
export function costOfLeaving({ phase, format }) {
  if (phase === "waiting") return "You are taken off the list. The code lets you enter again.";
  const kept = "Your points stay, and the code brings you back.";
  return format === "league" ? `${kept} If the league ends first, you forfeit your unplayed games.` : kept;
}

/**
 * A player's rank and the time, in a line for the top of their game.
 * @param {App} app
 * @param {Tournament} tournament
 */
export function progress(app, tournament) {
  return `Rank ${tournament.you?.rank} · ${remaining(app, tournament)}`;
}
