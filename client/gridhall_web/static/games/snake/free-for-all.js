// What a free-for-all shows around its board: points, time and leaders, the way back in, and the podium.

import { nameTag, nextRoundButtons, nextRoundNote } from "../../room/news.js";
import { coloursOf } from "../../seating.js";
import { h } from "../../ui/dom.js";
import { podium } from "../../ui/podium.js";
import { figures } from "../../ui/widgets.js";
import { counted, minutes, verdict } from "../../ui/words.js";
import { portrait } from "./portrait.js";
import { fate, msLeft, ranking } from "./standing.js";

const LEADERS = 3;
const ROOMY_LEADERS = 7;
const LAST_MS = 10_000;

/**
 * Our rank and points, the time, and the leaders.
 * @param {Model} model
 * @param {SnakeState} state
 */
export function scoreboard(model, state) {
  const { players, seat: own } = model;
  const places = ranking(state);
  const mine = places.find(({ seat }) => seat === own);
  const colours = coloursOf(players, state.snakes.length);
  const left = msLeft(state) ?? 0;
  const ours = mine && { Rank: [mine.place, h("small.note", `/${places.length}`)], Points: mine.score };
  const time = h("span", { role: "timer", class: left <= LAST_MS && "bad" }, minutes(left));
  const rows = places.map(
    ({ seat, place, score }, index) =>
      (index < ROOMY_LEADERS || seat === own) &&
      h(
        "li",
        { key: seat, class: `${seat === own ? "mine" : ""} ${index < LEADERS ? "" : "further"}` },
        h("span.standing", place),
        portrait(colours, seat, { own: seat === own }),
        h("div.grow", nameTag(players.get(seat))),
        h("span.length", score),
      ),
  );
  return h(
    "section.panel.scoreboard",
    { "aria-label": "Leaders" },
    figures({ ...ours, Time: time }),
    h("ol", rows),
  );
}

/**
 * Tell a dead player why, and how they get back.
 * @param {Model} model
 * @param {SnakeBody} own
 * @param {boolean} hasTouch
 */
export function returnNotice(model, own, hasTouch) {
  const wake = hasTouch ? "Touch anything to play on" : "Press any key to play on";
  return h(
    "div.returning",
    { role: "status" },
    h("strong", own.idle ? wake : "Back in a moment…"),
    own.cause !== "left" && h("span", `You ${fate(model, own, true)}. You keep your points.`),
  );
}

/**
 * @param {App} app
 * @param {SnakeState} state
 * @param {Outcome} outcome
 */
export function podiumCard(app, state, outcome) {
  const { model } = app;
  const places = ranking(state);
  const mine = places.find(({ seat }) => seat === model.seat);
  return h(
    "section.panel.card.finish",
    { key: "podium" },
    h(
      "h2",
      { role: "status", class: mine && outcome.winner === mine.seat && "good" },
      verdict(outcome, (seat) => model.nameOf(seat), model.seat),
    ),
    podium(
      places.map(({ seat, place, score }) => ({ label: model.nameOf(seat), rank: place, points: score })),
    ),
    mine && h("p", `Place ${mine.place} of ${places.length} for you, with ${counted(mine.score, "point")}`),
    nextRoundNote(model),
    h("div.buttons", nextRoundButtons(app)),
  );
}
