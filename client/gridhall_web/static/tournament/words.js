// What is said about a tournament.

import { counted } from "../ui/words.js";

export const FORMATS = {
  arena:
    "After each game you are paired again, with somebody near you in the standings. Latecomers can join.",
  league: "Everybody meets everybody, from either side in turn.",
};
const POINTS =
  "A win gives 2 points and a draw 1. Ties are broken by wins, then by points taken from those who are level, then by fewer games.";
export const SCORING = {
  arena: `${POINTS} Two who have met often enough play a friendly, for no points.`,
  league: `${POINTS} Whoever is absent at the end forfeits their unplayed games.`,
};
export const FORFEITS = "Those who have left, are away or are on a break forfeit their unplayed games.";
export const BREAKS = {
  asked: "You are on a break, and won't be paired.",
  idle: "You were put on a break because you made no move in your last game.",
  storage: "You were put on a break because the server can store no more of your games for now.",
};

/**
 * Say how much of a tournament is left: a time, or a count of games.
 * @param {App} app
 * @param {Tournament} tournament
 */
export function remaining(app, { phase, ending, left_ms, games_played, games_total }) {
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
  const seconds = Math.ceil(left / 1000);
  if (runs) app.redrawIn(left % 1000 || 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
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
  if (phase === "waiting")
    return "You are taken off the list. The code lets you enter again, unless entry is locked.";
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
