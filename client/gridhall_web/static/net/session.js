// A player's link to the server, which outlives any one socket.

import { facts } from "../facts.js";
import { IS_TV, ROOT, save, saved } from "../storage.js";
import { Connection } from "./connection.js";
import { healthOf } from "./health.js";
import { Pending } from "./pending.js";
import { Tabs } from "./tabs.js";
import { keepCopy } from "./token-copy.js";

const HOME = ROOT.href.replace(/^http/, "ws");
const FINAL = ["replaced", "banned", "bad_password", "unsupported_protocol"];
const MAX_HOPS = 3;
const MAX_ALTERNATES = 8;
/** A connection that ends sooner than this counts as a failure, so that nothing loops fast. */
const SETTLED_MS = 2000;
const BASE_WAIT_MS = 100;
const MAX_WAIT_MS = 2000;
/** When this many sockets fail to open although the server is up, something on the way refuses them. */
const MAX_REFUSED = 2;
const NO_SOCKET = "The server is there, but something on the way blocks the game's connection, a WebSocket.";

/**
 * Say whether we may follow the server there. The token never goes from a secure page to a plain socket.
 * @param {string} url
 */
function isNode(url) {
  return (ROOT.protocol === "https:" ? /^wss:\/\/[^#@\s]+$/ : /^wss?:\/\/[^#@\s]+$/).test(url);
}

/**
 * Return how to get back to where the server holds no place for us, unless that was a seat in a game.
 * @param {Room | Tournament} place
 * @param {string} player
 * @returns {EntryRequest | null}
 */
function wayBack(place, player) {
  if (place.type === "room" && place.seat !== null) {
    // A server may stop halfway through moving a waiting player to another room.
    return place.quick && place.phase === "waiting" ? { type: "quick", game: place.game } : null;
  }
  const inLine =
    place.type === "room" && place.watchers.some((each) => each.in_line && each.player === player);
  return inLine ? { type: "join", code: place.code, wait: true } : { type: "watch", code: place.code };
}

/** Connects, says `hello`, follows `moved`, and reconnects by itself. */
export class Session {
  pending = new Pending((request) => this.sendUnanswered(request));
  /** @type {Room | Tournament | null} */
  #place = null;
  /** Nodes behind one address may differ during an upgrade, so a reload must not lead straight to another. */
  #mayReload = !performance.getEntriesByType("navigation").some((entry) => entry.toJSON().type === "reload");
  /**
   * A name typed on an invitation. It is saved once we are welcomed, as the player may be in another tab.
   * @type {string | undefined}
   */
  newName;
  /**
   * From a link that makes this browser another player.
   * @type {string | undefined}
   */
  secret;
  #report;
  /** @type {Connection | null} */
  #connection = null;
  /** @type {string[]} */
  #alternates = [];
  /** When the current connection was welcomed, or 0. */
  #onlineAt = 0;
  #blocked = false;
  #failures = 0;
  /** Whether any socket of this page has opened. */
  #hasOpened = false;
  /** Whether the latest socket has yet to open, or never did. */
  #isUnopened = false;
  /** Sockets begun since one last opened, while the server was known to be up. */
  #refused = 0;
  /**
   * The question about the server's health whose answer is awaited.
   * @type {Promise<string> | null}
   */
  #asking = null;
  #hops = 0;
  #retry = 0;
  /**
   * The token that was stored when the connection was begun, or that it has been given since.
   * @type {string | undefined}
   */
  #token;
  /** The token is forgotten only when the server has issued another. */
  #tokenRefused = false;
  #takingOver = false;
  #tabs = new Tabs(
    (token) => token === this.#token && this.#onlineAt > 0 && (!!this.#place || !document.hidden),
  );

  /** @param {(update: Update) => void} report */
  constructor(report) {
    this.#report = report;
    // Two tabs that are welcomed at the same moment both save a token, and only one of them is kept.
    addEventListener("storage", () => {
      if (this.#onlineAt && this.#isTokenStale && !this.#place) this.start();
    });
  }

  /** Connect. With `takeOver`, do so even if another tab is this player. */
  start(takeOver = false) {
    this.#blocked = false;
    this.#takingOver = takeOver;
    this.#failures = this.#hops = this.#refused = 0;
    this.#report({ type: "link", state: "connecting" });
    this.#connect(HOME);
  }

  /** Call when the page is in sight again, or the network is back. */
  wake() {
    if (this.#connection) this.#connection.check();
    else if (!this.#blocked) this.#tryAgain(HOME);
  }

  /** End the socket until `wake` or `start`. A seat is held meanwhile. */
  suspend() {
    this.#disconnect();
    if (!this.#blocked) this.#report({ type: "link", state: "reconnecting" });
  }

  /**
   * Send a request that needs no answer, and return false if there is no connection.
   * @param {ClientMessage} request
   */
  sendUnanswered(request) {
    if (this.#onlineAt) this.#connection?.send(request);
    return this.#onlineAt > 0;
  }

  /**
   * Connect, but after a socket that didn't open, only if the server may be there. Firefox delays each
   * socket longer for every one that has failed, by up to a minute.
   * @param {string} url
   */
  async #tryAgain(url) {
    if (!this.#isUnopened) return this.#connect(url);
    this.#disconnect();
    const asking = healthOf(url);
    this.#asking = asking;
    const health = await asking;
    if (asking !== this.#asking) return;
    if (health === "up") this.#refused++;
    if (health === "down") this.#reconnect();
    else this.#connect(url);
  }

  /** @param {string} url */
  #connect(url) {
    this.#disconnect();
    this.#isUnopened = true;
    if (this.#isTokenStale) this.#tokenRefused = false;
    this.#token = saved.token;
    const inUse = this.#token && !this.#takingOver && !this.secret ? this.#tabs.isInUse(this.#token) : false;
    try {
      const connection = new Connection(url, {
        opened: async () => {
          this.#hasOpened = true;
          this.#isUnopened = false;
          this.#refused = 0;
          const elsewhere = await inUse;
          if (connection !== this.#connection) return;
          if (elsewhere) this.#block("other_tab");
          else if (this.#isTokenStale) this.#connect(HOME);
          else this.#hello();
        },
        received: (message) => this.#receive(message, url),
        report: this.#report,
        ended: () => this.#ended(),
      });
      this.#connection = connection;
    } catch {
      this.#reconnect();
    }
  }

  /** Whether another tab has stored a token since we read ours. */
  get #isTokenStale() {
    return saved.token !== this.#token;
  }

  #hello() {
    const { colour, password } = saved;
    const { secret } = this;
    const token = this.#tokenRefused || secret ? null : this.#token;
    // A known player may have changed their name on another device.
    const name = this.newName ?? (token ? undefined : saved.name);
    // A watcher that is a bot never becomes the host, and keeps no room open.
    const who = IS_TV ? { name: "TV", bot: true } : { name, colour };
    this.#connection?.send({ type: "hello", protocol: 1, ...who, password, token, secret });
  }

  /**
   * @param {ServerMessage} message
   * @param {string} url
   */
  #receive(message, url) {
    if (message.type === "welcome" && this.#isTokenStale) this.#connect(HOME);
    else if (message.type === "welcome") this.#welcome(message, url);
    else if (message.type === "moved") this.#follow(message.url);
    else if (message.type === "done") this.pending.answer(message);
    else if (message.type !== "error") this.#tell(message);
    else if (FINAL.includes(message.code)) this.#block(message.code, message.message);
    else if (!this.#onlineAt) this.#helloRefused(message, url);
    else if (message.code === "bad_token") this.#signedOut(message.message);
    else if (message.ref) this.pending.answer(message);
    else this.#report(message);
  }

  /**
   * Take note of a message, and report it.
   * @param {Update} message
   */
  #tell(message) {
    if (message.type === "tournament" || (message.type === "room" && !message.tournament))
      this.#place = message;
    else if (message.type === "left") this.#place = null;
    else if (message.type === "profile") this.#keepName(message.name);
    this.#report(message);
  }

  /** @param {string} name What the server calls us. Whoever has not chosen a name is still to be asked. */
  #keepName(name) {
    const isChosen = name !== facts.default_name || name === (this.newName ?? saved.name);
    save({ name: isChosen ? name : undefined });
    keepCopy();
  }

  /** @param {string} message */
  async #signedOut(message) {
    this.#disconnect();
    this.#blocked = true;
    // A link in another tab may have made this browser another player, who is to be kept.
    if (!this.#isTokenStale)
      save({ token: undefined, name: undefined, colour: undefined, room: undefined, last: undefined });
    await keepCopy();
    this.#block("bad_token", message);
  }

  /**
   * @param {Received<"welcome">} welcome
   * @param {string} url
   */
  #welcome(welcome, url) {
    const { secret } = this;
    save({ token: welcome.token, ...(secret && { room: undefined, last: undefined }) });
    this.#keepName(welcome.name);
    this.#token = welcome.token;
    this.newName = this.secret = undefined;
    if (url === HOME && welcome.release !== facts.release && this.#mayReload) return location.reload();
    this.#mayReload = true;
    this.#onlineAt = performance.now();
    this.#alternates = welcome.alternates.filter(isNode).slice(0, MAX_ALTERNATES);
    this.#report(welcome);
    this.#resume(welcome);
    if (secret) {
      this.#report({ type: "notice", kind: "new_identity", message: `You are ${welcome.name} here now.` });
    } else if (this.#tokenRefused) {
      const message = "This server no longer knows you, so you are a new player here.";
      this.#report({ type: "notice", kind: "new_identity", message });
    }
    this.#tokenRefused = this.#takingOver = false;
    this.#report({ type: "link", state: "online" });
  }

  /**
   * @param {Received<"error">} error
   * @param {string} url
   */
  #helloRefused(error, url) {
    if (error.code === "bad_token" && url === HOME && !this.#tokenRefused) {
      this.#tokenRefused = true;
      this.#hello();
    } else if (error.code === "bad_secret") {
      this.#block(error.code, error.message);
    } else {
      this.#reconnect(error.message);
    }
  }

  /**
   * Get back what the last connection had: open requests and our place.
   * @param {Received<"welcome">} welcome
   */
  async #resume({ player, room, tournament }) {
    const held = tournament ?? room;
    this.pending.resume(held, this.#place?.code);
    if (held || !this.#place || this.pending.isLeaving || this.pending.isEntering) return;
    const request = wayBack(this.#place, player);
    const failure = request ? await this.pending.send(request) : { code: "lost" };
    if (failure) this.#tell({ type: "left", reason: failure.code === "no_such_room" ? "closed" : "lost" });
  }

  /**
   * Send a request, and resolve to its failure, or to null if there is none.
   * @param {ClientMessage} request
   */
  async send(request, standsAlone = false) {
    const failure = await this.pending.send(request, standsAlone);
    if (request.type !== "leave" || failure?.code !== "not_seated") return failure;
    // The server had let us go already.
    this.#tell({ type: "left" });
    return null;
  }

  /** @param {string} url */
  #follow(url) {
    // Only a lasting connection resets the count, whatever arrives between two `moved`s.
    this.#hops = this.#hasSettled ? 1 : this.#hops + 1;
    if (!isNode(url)) this.#block("moved", "The server sent us on to an address that is not safe to use.");
    else if (this.#hops > MAX_HOPS)
      this.#block("moved", "The server's nodes keep sending us on to each other.");
    else this.#connect(url);
  }

  get #hasSettled() {
    return this.#onlineAt > 0 && performance.now() - this.#onlineAt > SETTLED_MS;
  }

  #ended() {
    if (this.#refused < MAX_REFUSED) this.#reconnect();
    // Where sockets have worked, they may again, and a seat may be waiting.
    else if (this.#hasOpened) this.#reconnect(NO_SOCKET);
    else this.#block("no_socket", NO_SOCKET);
  }

  /** @param {string} [message] */
  #reconnect(message) {
    if (this.#hasSettled) this.#failures = 0;
    this.#disconnect();
    const failures = this.#failures++;
    const route = [HOME, ...this.#alternates];
    // The first retry is immediate. Later ones back off, with jitter so that a crowd doesn't return at once.
    const wait = failures && Math.min(MAX_WAIT_MS, BASE_WAIT_MS * 2 ** failures) * (0.5 + Math.random() / 2);
    this.#hops = 0;
    this.#retry = setTimeout(() => this.#tryAgain(route[Math.max(0, failures - 1) % route.length]), wait);
    this.#report({ type: "link", state: "reconnecting", message });
  }

  /**
   * @param {string} code
   * @param {string} [message]
   */
  #block(code, message) {
    this.#disconnect();
    this.#blocked = true;
    this.#report({ type: "link", state: "blocked", code, message });
  }

  #disconnect() {
    clearTimeout(this.#retry);
    this.#connection?.close();
    this.#connection = this.#asking = null;
    this.#onlineAt = 0;
  }
}
