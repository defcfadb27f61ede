// Holds the session, the model and what is on screen, and draws at most once for each animation frame.

import { replacePath } from "./address-bar.js";
import { setPublicAddress } from "./facts.js";
import { Model } from "./net/model.js";
import { isEntry } from "./net/pending.js";
import { Session } from "./net/session.js";
import { Claim } from "./owner/claim.js";
import { RoomPage } from "./room/room.js";
import { Router } from "./router.js";
import { askName, needsNoName } from "./screens/profile.js";
import { blockedDialog, conflictDialog, refusalDialog } from "./screens/trouble.js";
import { draw } from "./shell.js";
import { becomeGuest, IS_TV, save, saved } from "./storage.js";
import { TournamentPage } from "./tournament/tournament.js";
import { Attention } from "./ui/attention.js";
import { retryStayingAwake, stayAwake } from "./ui/awake.js";
import { keepFocusInView, keepingFocus, showTop } from "./ui/focus.js";
import { activeBox, guarded, guardInput } from "./ui/guard.js";
import { play, unlockSound } from "./ui/sound.js";

/** @type {Record<string, string>} */
const DEPARTURES = {
  kicked: "The host has removed you.",
  closed: "The room was closed.",
  lost: "You were away too long, and your place in the room is gone.",
};

export class App {
  model = new Model();
  attention = new Attention();
  session = new Session((update) => this.#hear(update));
  router = new Router(this, () => this.#opened());
  /** @type {Dialog | null} */
  dialog = null;
  /** @type {import("./ui/toast.js").Toast | null} */
  toast = null;
  /**
   * The page's questions that this connection has been asked, as JSON.
   * @type {Set<string>}
   */
  #asked = new Set();
  #claim = new Claim(this);
  /** Whether this page has asked to enter anywhere. Until then, a place is one that the server has held for us. */
  #hasAskedToEnter = false;
  /** Whether the next board is of a round that began before this page was opened. */
  #isRoundOld = false;
  #refreshTimer = 0;
  #frame = 0;
  #timer = 0;
  #timerAt = Infinity;

  constructor() {
    guardInput(() => this.say("That had just moved. Try again.", "news"));
    keepFocusInView();
  }

  get page() {
    return this.router.page;
  }

  get place() {
    return this.router.place;
  }

  /**
   * @param {EntryRequest} [request]
   * @param {string} [newName]
   */
  start(request, newName) {
    this.#claim.take();
    this.session.newName = newName;
    if (request) this.send(request);
    this.session.start();
    this.#listen();
    // The tap on an invitation came before we listened.
    if (navigator.userActivation?.hasBeenActive) unlockSound();
  }

  /**
   * Send a request, and resolve to whether it worked. A failure is shown, by the page or as a toast.
   * @param {ClientMessage} request
   */
  async send(request, { standsAlone = false } = {}) {
    this.#hasAskedToEnter ||= isEntry(request);
    const answer = this.session.send(request, standsAlone);
    this.#leaveWithoutLink();
    const failure = await answer;
    if (failure) this.#hear(failure);
    this.redraw();
    return !failure;
  }

  /**
   * Send a request, and resolve to the message of the same type that answers it, or to nothing if it fails.
   * @template {ClientMessage["type"] & ServerMessage["type"]} Type
   * @param {ClientMessage & {type: Type}} request
   */
  async fetch(request) {
    const hasWorked = await this.send(request, { standsAlone: true });
    return hasWorked ? this.model.latest(/** @type {Type} */ (request.type)) : undefined;
  }

  /**
   * Send what a dialog was filled in for. Unless that works, the dialog stays, with what was typed.
   * @param {ClientMessage} request
   */
  async submit(request) {
    const { dialog } = this;
    if ((await this.send(request)) && this.dialog === dialog) this.show(null);
  }

  /** Stop waiting to be let in. If the server may have heard us, it is told that we leave. */
  stopEntering() {
    if (this.session.pending.dropEntry()) this.send({ type: "leave" });
    this.#left();
  }

  /** Nobody is kept in a room for want of a link. The server hears of it when the link is back. */
  #leaveWithoutLink() {
    const isDown = this.model.link.state !== "online";
    if (isDown && this.place && this.session.pending.isLeaving) this.#hear({ type: "left" });
  }

  /** Give the screen and the keys to a round of ours that begins, unless a line is being typed. */
  makeWayForRound() {
    const box = activeBox();
    if (box?.value || this.#isRoundOld) return;
    if (this.page !== this.place) this.router.showPlace();
    if (this.dialog?.givesWay) this.show(null);
    if (!this.dialog) box?.blur();
  }

  /**
   * Enter a room, after leaving any other. Nobody meets other people without a name, unless the place gives one.
   * @param {EntryRequest} request
   */
  async enter(request) {
    const alone = request.type === "create" && (request.ai?.length || request.options?.seats === 1);
    // A fresh game against the computer goes on looking for a quick match, if this one does.
    const seeking = alone && this.model.room?.seeking;
    const go = () => {
      if (this.place) this.send({ type: "leave" });
      this.send(seeking ? { ...request, seeking } : request);
      this.show(null);
    };
    if (alone || (!saved.name && "code" in request && (await needsNoName(request.code)))) go();
    else this.withName(go);
  }

  /**
   * Do something once the player has a name.
   * @param {() => void} then
   */
  withName(then) {
    if (saved.name) then();
    else askName(this, then);
  }

  /** @param {string} path */
  go(path) {
    this.dismiss();
    this.router.go(path);
  }

  /** Close the dialog, unless it must be answered. */
  dismiss() {
    if (!this.dialog?.required) this.show(null);
  }

  /** @param {Dialog | null} dialog */
  show(dialog) {
    this.dialog = dialog;
    if (dialog) this.router.noteDialog();
    this.redraw();
  }

  /**
   * @param {Content} text
   * @param {"bad" | "news"} [kind]
   */
  say(text, kind) {
    this.toast = { text, kind };
    this.redraw();
  }

  /** Go on in this tab as a new player. */
  becomeSomebodyElse() {
    const code = this.place?.code ?? document.body.dataset.code;
    becomeGuest(this.session.newName);
    replacePath(code ? `r/${code}` : "");
    location.reload();
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  /**
   * Schedule another draw, for a view that shows the time. Each draw cancels the one scheduled before it.
   * @param {number} ms
   */
  redrawIn(ms) {
    if (performance.now() + ms >= this.#timerAt) return;
    clearTimeout(this.#timer);
    this.#timerAt = performance.now() + ms;
    this.#timer = setTimeout(() => this.redraw(), ms);
  }

  #draw() {
    this.#frame = 0;
    this.#timerAt = Infinity;
    clearTimeout(this.#timer);
    if (this.model.link.state === "online") this.#ask();
    if (this.dialog?.isOver?.()) this.dialog = null;
    guarded(() => keepingFocus(() => draw(this, blockedDialog(this) ?? this.dialog)));
  }

  /** Send those of the page's questions that are new. */
  #ask() {
    const before = this.#asked;
    const questions = this.page.questions?.() ?? [];
    this.#asked = new Set(questions.map((question) => JSON.stringify(question)));
    for (const question of questions) if (!before.has(JSON.stringify(question))) this.send(question);
    if (this.page.refreshMs) this.#refreshTimer ||= setTimeout(() => this.#askAgain(), this.page.refreshMs);
  }

  #askAgain() {
    clearTimeout(this.#refreshTimer);
    this.#refreshTimer = 0;
    this.#asked.clear();
    this.redraw();
  }

  #opened() {
    this.toast = null;
    this.#askAgain();
    stayAwake(!!this.place);
    showTop();
  }

  /** @param {Update} update */
  #hear(update) {
    this.model.apply(update);
    if (update.type === "welcome") setPublicAddress(update.public_address ?? null);
    if (update.type === "public_address") setPublicAddress(update.url);
    if (update.type === "tournament" || (update.type === "room" && !update.tournament)) this.#entered(update);
    if (update.type === "renamed" && !update.tournament && update.player === this.model.me?.player)
      save({ name: update.name });
    if (["renamed", "removed"].includes(update.type) && this.toast?.kind === "news") this.toast = null;
    const handled = [...new Set([this.place, this.page])].map((each) => each?.hear?.(update)).includes(true);
    if (update.type === "snapshot" || update.type === "left") this.#isRoundOld = false;
    if (update.type === "link") {
      this.#claim.use();
      this.#leaveWithoutLink();
    }
    if (update.type === "welcome" || update.type === "owner") this.#askAgain();
    else if (update.type === "left") this.#left(DEPARTURES[update.reason ?? ""]);
    else if (update.type === "notice" && update.kind === "new_identity") this.say(update.message);
    else if (update.type === "error") this.#refused(update, handled);
    const { call } = this.attention;
    this.attention.follow(this.model);
    // A page that is out of sight is not drawn.
    if (this.attention.call !== call) document.title = this.page.title;
    this.redraw();
  }

  /** @param {Room | Tournament} place */
  #entered(place) {
    // A new connection is told of the place that we left while there was none.
    if (this.session.pending.isLeaving) return;
    const { code } = place;
    const isRoom = place.type === "room";
    const takesPart = isRoom
      ? place.seat !== null || this.model.isInLine
      : place.you && place.you.status !== "left";
    /** @type {Sent<"join" | "watch">} */
    const way = takesPart ? { type: "join", code, wait: true } : { type: "watch", code };
    if (saved.room?.code !== code || saved.room.type !== way.type) {
      save({ room: way, last: isRoom && place.quick ? undefined : way });
    }
    if (IS_TV || this.place?.code === code) return;
    this.router.enter(isRoom ? new RoomPage(this, code) : new TournamentPage(this, code));
    if (this.#hasAskedToEnter || !this.router.isAside) return this.router.showPlace();
    this.#isRoundOld = isRoom ? place.phase !== "waiting" : place.you?.status === "playing";
    this.say(`You are still in ${code}. The arrow at the top leads back.`);
  }

  /** @param {string} [news] */
  #left(news) {
    save({ room: undefined, ...(news === DEPARTURES.kicked && { last: undefined }) });
    if (this.page === this.place) this.dismiss();
    this.router.leave();
    if (news) this.say(news, "bad");
  }

  /**
   * @param {Failure} error
   * @param {boolean} [handled] Whether the page shows it, or deals with it in silence.
   */
  #refused(error, handled) {
    const { request, code, message } = error;
    if (request && this.#asked.has(JSON.stringify(request)) && ["rate_limited", "unavailable"].includes(code))
      this.#askAgain();
    if (request && isEntry(request) && code === "already_in_room") {
      const isThere = "code" in request && request.code === this.place?.code;
      if (!isThere) this.show(conflictDialog(this, request));
    } else if (request && isEntry(request) && !this.place) {
      this.#left();
      this.show(refusalDialog(this, request, error));
    } else if (!handled) {
      this.say(message, "bad");
      play("refuse");
    }
  }

  #listen() {
    for (const type of ["click", "input", "change", "submit", "resize", "storage"])
      addEventListener(type, () => this.redraw());
    for (const type of ["click", "keydown", "touchend"]) {
      addEventListener(type, () => {
        unlockSound();
        retryStayingAwake();
        this.attention.acted();
      });
    }
    for (const type of ["online", "pageshow"]) addEventListener(type, () => this.session.wake());
    addEventListener("beforeunload", (event) => {
      const people = this.model.room?.players.filter((player) => !player.ai) ?? [];
      if (this.place?.isPlaying() && people.length > 1 && this.model.live) event.preventDefault();
    });
    addEventListener("pagehide", () => this.session.suspend());
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.place?.hide?.();
      else this.session.wake();
      stayAwake(!!this.place && !document.hidden);
    });
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
      const { target, key } = event;
      const box = target instanceof HTMLInputElement && target.type !== "range" ? target : null;
      // In an empty box the arrows have nothing to do, so they are the game's.
      if (box && (box.value || !key?.startsWith("Arrow"))) return;
      if (this.page.press?.(event)) {
        event.preventDefault();
        box?.blur();
      }
      this.redraw();
    });
    addEventListener("popstate", () => {
      // Where storage is blocked, this entry of the history may hold an older copy.
      save({});
      const isClaim = this.#claim.take();
      this.router.follow();
      if (isClaim) this.#claim.use();
    });
  }
}
