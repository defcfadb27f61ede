// The questions before leaving a room or a tournament, and before resigning.

import { costOfLeaving } from "../tournament/words.js";
import { askBefore } from "../ui/confirm.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/widgets.js";
import { listed } from "../ui/words.js";

/**
 * The question stays while rounds end and begin, and always speaks of the current one.
 * @param {App} app
 */
export function askToLeave(app) {
  const { model } = app;
  const isPlaying = () => !!app.place?.isPlaying();
  const giveUp = (/** @type {"resign" | "leave"} */ type) => () => {
    // Asking paused the game, and the others are to play on.
    if (model.live && model.snapshot?.phase === "paused" && model.snapshot.paused_by === model.seat)
      app.send({ type: "resume" });
    app.show(null);
    app.send({ type });
  };
  function view() {
    const { room, tournament, isOrganiser } = model;
    const notes = [
      isPlaying() &&
        (room?.open_seats
          ? "Come back before the round ends, and you have your points."
          : "If you leave or resign, the round counts as lost."),
      isOrganiser &&
        (tournament?.entrants
          ? "It goes on without you. Watch it again, and you are its organiser again."
          : "Nobody has entered, so it closes when the last person has left."),
      tournament?.you &&
        tournament.you.status !== "left" &&
        tournament.phase !== "over" &&
        `Leaving takes you out of the tournament. ${costOfLeaving(tournament)}`,
    ];
    return [
      notes.map((note) => note && h("p.note", note)),
      h(
        "div.buttons",
        button("Stay", () => app.show(null), { class: "primary" }),
        isPlaying() && !room?.open_seats && button("Resign", giveUp("resign"), { key: "resign" }),
        button("Leave", giveUp("leave")),
      ),
    ];
  }
  app.show({
    get title() {
      return isPlaying() ? "Stop this game?" : `Leave this ${model.tournament ? "tournament" : "room"}?`;
    },
    view,
  });
}

/**
 * The question is about this round, and goes with it.
 * @param {App} app
 */
export function askToResign(app) {
  const { model } = app;
  const roundNow = () => `${model.room?.code} ${model.snapshot?.round}`;
  const round = roundNow();
  function question() {
    if (roundNow() !== round || !app.place?.isPlaying()) return null;
    const rivals = [...model.players.values()].filter(({ seat }) => seat !== model.seat);
    const words = `You lose it to ${listed(rivals.map(({ label }) => label))}.`;
    return { title: "Resign this round?", words, verb: "Resign" };
  }
  askBefore(app, question, { type: "resign" });
}
