// A tournament's live boards, any of which can be enlarged.

import { gameNamed } from "../games/index.js";
import { bySeat, coloursOf } from "../seating.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { clipped } from "../ui/names.js";

export class Wall {
  /** @type {Received<"wall">["boards"]} */
  boards = [];
  /** The room whose board fills the wall, for as long as it is live. */
  #enlarged = "";

  /** @param {Tournament} tournament */
  view(tournament) {
    const chosen = this.boards.filter((board) => board.room === this.#enlarged);
    const shown = chosen.length ? chosen : this.boards;
    if (!shown.length)
      return h("p.note.empty", tournament.paused ? "Pairing is paused." : "No game is in play.");
    const columns = Math.ceil(Math.sqrt(shown.length));
    const style = { "--columns": columns, "--rows": Math.ceil(shown.length / columns) };
    return h(
      "div.wall",
      { style },
      shown.map((board) => this.#board(tournament, board, chosen.length > 0 || !!tournament.final)),
    );
  }

  /**
   * @param {Tournament} tournament
   * @param {Received<"wall">["boards"][number]} board
   * @param {boolean} isEnlarged
   */
  #board(tournament, { room, players, snapshot }, isEnlarged) {
    const game = gameNamed(tournament.game);
    const seats = bySeat(players);
    const captions = players.map(({ seat, label }) =>
      h(
        "span.name",
        { class: snapshot.outcome?.winner === seat && "warning" },
        game.badge(seat, coloursOf(seats, 2), tournament.options),
        clipped(label),
        snapshot.outcome?.winner === seat && icon("cup", "winner"),
      ),
    );
    const onclick = () => {
      this.#enlarged = isEnlarged ? "" : room;
    };
    const label = `${isEnlarged ? "Shrink" : "Enlarge"} ${players.map((each) => each.label).join(" against ")}`;
    return h(
      "div.live",
      { key: room, class: isEnlarged && "enlarged" },
      h("p", captions),
      h("div.board", game.board({ snapshot, players: seats, showNames: isEnlarged })),
      h("button", { type: "button", "aria-label": label, onclick }),
    );
  }
}
