// One socket, with a heartbeat. Browsers hide the websocket's own pings, so it sends `ping` requests.

const PING_MS = 1000;
const STALLED_MS = 1000;
const DEAD_MS = 3500;
const GREETING_MS = 6000;

/**
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(message: ServerMessage) => void} received
 * @property {(update: Update) => void} report
 * @property {() => void} ended
 */

/** Used once. After `close`, its listener hears nothing more. */
export class Connection {
  #socket;
  #listener;
  #timer;
  #heardAt = performance.now();
  #pingedAt = 0;
  #awaitsPong = false;
  #roundTrip = 0;
  #welcomed = false;
  #stalled = false;

  /**
   * @param {string} url
   * @param {Listener} listener
   */
  constructor(url, listener) {
    this.#listener = listener;
    this.#socket = new WebSocket(url);
    this.#socket.onopen = () => listener.opened();
    this.#socket.onmessage = (event) => this.#receive(event.data);
    this.#socket.onclose = () => this.#end();
    this.#timer = setInterval(() => this.#beat(), 200);
  }

  /** @param {ClientMessage} request */
  send(request) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  /** After the page has slept, the socket may be dead. Report a stall until it answers a ping. */
  check() {
    if (!this.#welcomed || performance.now() - this.#heardAt < PING_MS + STALLED_MS) return;
    this.#stall();
    if (!this.#awaitsPong) this.#ping();
  }

  close() {
    clearInterval(this.#timer);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  /** @param {string} data */
  #receive(data) {
    /** @type {ServerMessage} */
    const message = JSON.parse(data);
    this.#heardAt = performance.now();
    this.#welcomed ||= message.type === "welcome";
    if (this.#stalled) {
      this.#stalled = false;
      this.#listener.report({ type: "link", state: "online" });
    }
    if (message.type === "pong") {
      this.#awaitsPong = false;
      this.#roundTrip = this.#heardAt - this.#pingedAt;
      this.#listener.report({ type: "round_trip", ms: this.#roundTrip });
    } else {
      this.#listener.received(message);
    }
  }

  #beat() {
    const now = performance.now();
    // Any message is a sign of life, since a pong can queue behind a long download.
    const silence = now - Math.max(this.#heardAt, this.#pingedAt);
    if (!this.#welcomed) {
      if (silence > GREETING_MS) this.#end();
    } else if (this.#awaitsPong && silence > DEAD_MS) {
      this.#end();
    } else if (this.#awaitsPong && silence > STALLED_MS + Math.min(this.#roundTrip, STALLED_MS)) {
      this.#stall();
    } else if (!document.hidden && now - this.#pingedAt > (this.#awaitsPong ? 2 * DEAD_MS : PING_MS)) {
      this.#ping();
    }
  }

  #ping() {
    this.#pingedAt = performance.now();
    this.#awaitsPong = true;
    this.send({ type: "ping" });
  }

  #stall() {
    if (!this.#stalled) this.#listener.report({ type: "link", state: "stalled" });
    this.#stalled = true;
  }

  #end() {
    this.close();
    this.#listener.ended();
  }
}
