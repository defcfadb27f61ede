// The latest of each thing that the server said. It enforces no rule and predicts nothing.

import { bySeat } from "../seating.js";
import { isolated } from "../ui/names.js";

const CHAT_LINES = 200;
/** What stands for somebody who was removed or banned, as in gridhall_shared/text.py. */
const REMOVED_NAME = "Removed";

/** Times are those of `performance.now()`. */
export class Model {
  /** @type {Link} */
  link = { type: "link", state: "connecting" };
  roundTrip = 0;
  /** @type {Received<"welcome"> | null} */
  me = null;
  /** @type {Room | null} */
  room = null;
  roomAt = 0;
  /** @type {Tournament | null} */
  tournament = null;
  tournamentAt = 0;
  /** @type {Snapshot | null} */
  snapshot = null;
  snapshotAt = 0;
  /**
   * A line with no `player` is an announcement.
   * @type {{id: number, text: string, player?: string, name?: string, label?: string}[]}
   */
  chat = [];
  /** @type {string[]} */
  muted = [];
  /** @type {Received<"notice"> | null} */
  notice = null;
  /** @type {number | null} */
  #clockEnds = null;
  #catchingUp = false;
  #lines = 0;
  /**
   * The latest update of each type. Pages keep these same objects, so a rename here reaches every screen.
   * @type {Map<string, Update>}
   */
  #latest = new Map();

  /** Whether the room is current: the link is up, and has brought the board since it was down. */
  get live() {
    return this.link.state === "online" && !this.#catchingUp && this.notice?.kind !== "unavailable";
  }

  /** Those on the board, by seat. They may have left their seats since. */
  get players() {
    return bySeat(this.room?.played.length ? this.room.played : (this.room?.players ?? []));
  }

  /** The news of the last `room`, as we are told it. Who is ready and the count show elsewhere. */
  get news() {
    return (this.room?.news ?? [])
      .filter(({ kind }) => kind !== "ready" && kind !== "starting")
      .map(({ player, label = "", text, own_text = "" }) =>
        player === this.me?.player ? own_text : text.replace(label, () => isolated(label)),
      )
      .filter(Boolean);
  }

  /** What our next round is waiting for, and when it begins in any case. */
  get status() {
    const { status = "", players = [], starts_ms = null } = this.room ?? {};
    const awaited = players.reduce((text, { label }) => text.replace(label, () => isolated(label)), status);
    return starts_ms === null ? awaited : `The round begins in ${this.#secondsLeft(starts_ms)} s. ${awaited}`;
  }

  /** When the next round begins, whoever is ready. */
  get secondsToStart() {
    const left = this.room?.starts_ms ?? null;
    return left === null ? null : this.#secondsLeft(left);
  }

  /** Whether a grace period can end without harm, as it does between the rounds of a private room. */
  get keepsPlaces() {
    const { room } = this;
    return !!room?.host_player && !room.public && ["waiting", "over"].includes(room.phase);
  }

  /** Our seat on the board. Once a round is over, the seats of the room may have changed hands. */
  get seat() {
    if (!this.room?.played.length) return this.room?.seat ?? null;
    return this.room.played.find((each) => each.player === this.me?.player)?.seat ?? null;
  }

  get isInLine() {
    return !!this.room?.watchers.some((each) => each.in_line && each.player === this.me?.player);
  }

  get hasChat() {
    return !!this.me?.chat && this.tournament?.chat !== false;
  }

  get isOwner() {
    return !!this.me?.owner;
  }

  get isOrganiser() {
    return !!this.tournament && this.tournament.organiser === this.me?.player;
  }

  /** The milliseconds left on the countdown or the turn clock, if there is one. */
  get clock() {
    return this.#clockEnds === null ? null : Math.max(0, this.#clockEnds - performance.now());
  }

  /**
   * Return the seconds that a dropped player has left to come back, or null if there is no hurry.
   * @param {Player} player
   */
  graceOf(player) {
    const left = this.room?.players.find((each) => each.player === player.player)?.grace_ms ?? null;
    return left === null || this.keepsPlaces ? null : this.#secondsLeft(left);
  }

  /** @param {number} ms A time that the last `room` gave. */
  #secondsLeft(ms) {
    return Math.max(0, Math.ceil((ms + this.roomAt - performance.now()) / 1000));
  }

  /**
   * Return the label of the player in a seat.
   * @param {number} seat
   */
  nameOf(seat) {
    return this.players.get(seat)?.label ?? `Player ${seat + 1}`;
  }

  /**
   * @template {ServerMessage["type"]} Type
   * @param {Type} type
   */
  latest(type) {
    return /** @type {Received<Type> | undefined} */ (this.#latest.get(type));
  }

  /** @param {Omit<Model["chat"][number], "id">} line */
  #addLine(line) {
    this.chat = [...this.chat.slice(1 - CHAT_LINES), { ...line, id: ++this.#lines }];
  }

  /** @param {Received<"recent_chat">["lines"]} lines */
  #restoreChat(lines) {
    // The latest news stays, since it tells what happened while we were away.
    const news = this.chat.slice(this.chat.map((line) => !!line.player).lastIndexOf(true) + 1);
    this.chat = [];
    for (const line of [...lines, ...news]) this.#addLine(line);
  }

  /** @param {Update} update */
  apply(update) {
    this.#latest.set(update.type, update);
    switch (update.type) {
      case "snapshot":
        this.#show(update);
        break;
      case "round_trip":
        this.roundTrip += (update.ms - this.roundTrip) / (this.roundTrip ? 4 : 1);
        break;
      case "link":
        this.link = update;
        break;
      case "welcome":
        this.me = update;
        this.muted = update.muted;
        this.notice = null;
        // In a tournament, our game may have ended meanwhile. If not, it is sent again.
        if (this.tournament && this.room?.code !== update.room) this.#forgetRoom();
        this.#catchingUp = !!this.room;
        break;
      case "profile":
        if (this.me) this.me.name = update.name;
        break;
      case "owner":
        if (this.me) this.me.owner = update.owner;
        this.tournament &&= { ...this.tournament };
        break;
      case "room":
        this.#enter(update);
        break;
      case "tournament":
        this.tournament = update;
        this.tournamentAt = performance.now();
        break;
      case "renamed":
        if (!update.tournament && this.me?.player === update.player) this.me.name = update.name;
        this.#rename(update.player, update.name);
        break;
      case "removed":
        this.chat = this.chat.filter((line) => line.player !== update.player);
        this.#rename(update.player, REMOVED_NAME);
        break;
      case "left":
        this.tournament = null;
        this.#forgetRoom();
        break;
      case "chat":
        this.#addLine(update);
        break;
      case "recent_chat":
        this.#restoreChat(update.lines);
        break;
      case "muted":
        this.muted = update.players;
        break;
      case "notice":
        this.notice = update;
    }
  }

  /**
   * @param {string} player
   * @param {string} name
   */
  #rename(player, name) {
    // An announcement may have the old name in its text, so it goes.
    this.chat = this.chat.filter((line) => line.player);
    const messages = [...this.#latest.values()].filter(({ type }) => !["welcome", "renamed"].includes(type));
    renameIn([this.chat, messages], player, name);
    // The standings are drawn again only for a new object.
    this.tournament &&= { ...this.tournament };
  }

  /** @param {Room} room */
  #enter(room) {
    if (this.room && this.room.code !== room.code) this.#forgetRoom();
    if (room.phase === "waiting" || this.snapshot?.state.game !== room.game) this.#forgetRound();
    this.room = room;
    this.roomAt = performance.now();
    if (this.notice?.kind === "unavailable") this.notice = null;
    for (const text of this.news) this.#addLine({ text });
    if (this.snapshot?.seq === room.seq) this.#setClock(room.clock_ms);
  }

  /** @param {Snapshot} snapshot */
  #show(snapshot) {
    const room = this.room;
    if (room?.game !== snapshot.state.game) return;
    this.snapshot = snapshot;
    this.snapshotAt = performance.now();
    this.#catchingUp = false;
    // One who comes late gets the snapshot as it was first sent; the room knows the time left now.
    this.#setClock((room.seq === snapshot.seq ? room.clock_ms : null) ?? snapshot.clock_ms ?? null);
  }

  /** @param {number | null} left */
  #setClock(left) {
    this.#clockEnds = left === null ? null : performance.now() + left;
  }

  #forgetRound() {
    this.snapshot = this.#clockEnds = null;
    this.#catchingUp = false;
  }

  #forgetRoom() {
    this.#forgetRound();
    this.room = this.notice = null;
    if (!this.tournament) this.chat = [];
  }
}

/**
 * Change a player's name wherever it stands in a message, in place.
 * @param {any} part
 * @param {string} player
 * @param {string} name
 */
function renameIn(part, player, name) {
  // A board holds no names, and a replay has many boards.
  if (!part || typeof part !== "object" || part.type === "snapshot") return;
  if (part.player === player && "name" in part) {
    part.label &&= part.label.replace(part.name, () => name);
    part.name = name;
  }
  if (part.organiser === player) part.organiser_name = name;
  for (const each of Object.values(part)) renameIn(each, player, name);
}
