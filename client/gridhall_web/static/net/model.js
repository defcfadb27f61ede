// The latest of each thing that the server said. It enforces no rule and predicts nothing.

import { distinctNames, REMOVED_NAME } from "../ui/names.js";

const CHAT_LINES = 200;

/** Times are those of `performance.now()`. */
export class Model {
  /** @type {Link} */
  link = { type: "link", state: "connecting" };
  roundTrip = 0;
  /** @type {Received<"welcome"> | null} */
  me = null;
  /** @type {Received<"profile"> | null} */
  profile = null;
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
   * By seat. One who left stays here while their snake or their marks are on the board.
   * @type {Map<number, Player>}
   */
  players = new Map();
  /**
   * A line with no `player` is an announcement.
   * @type {{id: number, text: string, player?: string, name?: string, tag?: string}[]}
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
  /** @type {Map<string, string>} */
  #names = new Map();
  /**
   * The latest update of each type. Pages keep these same objects, so a rename here reaches every screen.
   * @type {Map<string, Update>}
   */
  #latest = new Map();

  /** Whether the room is current: the link is up, and has brought the board since it was down. */
  get live() {
    return this.link.state === "online" && !this.#catchingUp && this.notice?.kind !== "unavailable";
  }

  /** Our seat on the board. Once a round is over, the seats of the room may have changed hands. */
  get seat() {
    const played = this.room?.phase === "over" ? this.room.played : [];
    if (!played.length) return this.room?.seat ?? null;
    return played.find((each) => each.player === this.me?.player)?.seat ?? null;
  }

  /** Our place in the line, from 1, or 0 if we are not in it. */
  get placeInLine() {
    return (
      1 + (this.room?.watchers.findIndex((each) => each.in_line && each.player === this.me?.player) ?? -1)
    );
  }

  get hasChat() {
    return !!this.me?.chat && this.tournament?.chat !== false;
  }

  get isOrganiser() {
    return !!this.tournament && this.tournament.organiser === this.me?.player;
  }

  get isHost() {
    return !!this.room && this.room.host_player === this.me?.player;
  }

  /** The milliseconds left on the countdown or the turn clock, if there is one. */
  get clock() {
    return this.#clockEnds === null ? null : Math.max(0, this.#clockEnds - performance.now());
  }

  /**
   * Return the seconds that a dropped player has left to come back, or null if they are here.
   * @param {Player} player
   */
  graceOf(player) {
    const left = this.room?.players.find((each) => each.player === player.player)?.grace_ms ?? null;
    if (left === null) return null;
    return Math.max(0, Math.ceil((left + this.roomAt - performance.now()) / 1000));
  }

  /**
   * Return the name in a seat, with a tag if another there looks the same.
   * @param {number} seat
   */
  nameOf(seat) {
    return this.#names.get(this.players.get(seat)?.player ?? "") ?? `Player ${seat + 1}`;
  }

  /**
   * The same for anybody in the room.
   * @param {{player: string, name: string}} person
   */
  label({ player, name }) {
    return this.#names.get(player) ?? name;
  }

  /** @param {Omit<Model["chat"][number], "id">} line */
  addLine(line) {
    this.chat = [...this.chat.slice(1 - CHAT_LINES), { ...line, id: ++this.#lines }];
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
        this.notice = null;
        // In a tournament, our game may have ended meanwhile. If not, it is sent again.
        if (this.tournament && this.room?.code !== update.room) this.#forgetRoom();
        this.#catchingUp = !!this.room;
        break;
      case "profile":
        this.profile = update;
        if (this.me) this.me.name = update.name;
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
        this.addLine(update);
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
    const players = [...this.players.values()];
    const messages = [...this.#latest.values()].filter(({ type }) => !["welcome", "renamed"].includes(type));
    renameIn([this.chat, players, messages], player, name);
    if (this.room) this.#seat(this.room, players);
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
    const present = room.players.map((each) => each.player);
    const gone = [...this.players.values()].filter((each) => !present.includes(each.player));
    this.#seat(room, room.phase === "over" && room.played.length ? room.played : [...gone, ...room.players]);
    if (this.snapshot?.seq === room.seq) this.#setClock(room.clock_ms);
  }

  /** @param {Snapshot} snapshot */
  #show(snapshot) {
    const room = this.room;
    if (room?.game !== snapshot.state.game) return;
    if (this.snapshot && this.snapshot.round !== snapshot.round) this.#seat(room, room.players);
    this.snapshot = snapshot;
    this.snapshotAt = performance.now();
    this.#catchingUp = false;
    // One who comes late gets the snapshot as it was first sent; the room knows the time left now.
    this.#setClock((room.seq === snapshot.seq ? room.clock_ms : null) ?? snapshot.clock_ms ?? null);
  }

  /**
   * @param {Room} room
   * @param {Player[]} players
   */
  #seat(room, players) {
    this.players = new Map(players.map((each) => [each.seat, each]));
    this.#names = distinctNames([...this.players.values(), ...room.players, ...room.watchers]);
  }

  /** @param {number | null} left */
  #setClock(left) {
    this.#clockEnds = left === null ? null : performance.now() + left;
  }

  #forgetRound() {
    this.snapshot = this.#clockEnds = null;
    this.players = new Map();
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
  if (part.player === player && "name" in part) part.name = name;
  if (part.organiser === player) part.organiser_name = name;
  for (const each of Object.values(part)) renameIn(each, player, name);
}
