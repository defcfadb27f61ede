// Where the focus goes when its element does. Left to the browser, it would fall to the page, and a keyboard or a
// screen reader would begin again at the top.

import { offerFocus } from "./widgets.js";

/** @type {HTMLElement[]} The element that last had the focus outside a dialog, and then its ancestors. */
let onPage = [];
let usesKeys = false;

/**
 * Draw. If that takes the focus away, give it to the nearest heading, and not to a control that the next key would
 * press unseen. After a dialog, it returns to where it was before.
 * @param {() => void} draw
 */
export function keepingFocus(draw) {
  const path = pathFrom(document.activeElement);
  const hadDialog = !!document.querySelector("dialog");
  if (!hadDialog) onPage = path;
  const wasInView = isInView(path[0]);
  draw();
  const { activeElement, body } = document;
  const isLost = activeElement === body || activeElement?.matches(":disabled");
  if (isLost && (path.length || hadDialog)) passOn(path);
  // What has grown above it, such as the list of seats, must not push it off the screen.
  const focus = document.activeElement;
  const isFollowed = wasInView && focus === path[0] && (usesKeys || focus instanceof HTMLInputElement);
  const hasReturned = hadDialog && focus === onPage[0];
  if ((isFollowed || hasReturned) && !isInView(focus)) focus?.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement[]} path The element that has lost the focus, and then its ancestors. */
function passOn(path) {
  const top = document.querySelector("dialog") ?? document.body;
  const parts = [...path, ...onPage, top].filter((part) => top.contains(part));
  for (const part of parts) {
    const heir = part === path[0] || part === onPage[0] ? part : headingIn(part);
    heir?.focus({ preventScroll: true });
    if (heir === document.activeElement && !heir?.matches(":disabled")) return;
  }
}

/** Scroll a box, or what a key has led to, clear of pinned buttons and toasts: the styles' `scroll-padding`. */
export function keepFocusInView() {
  for (const type of ["keydown", "pointerdown"]) {
    const note = () => {
      usesKeys = type === "keydown";
    };
    addEventListener(type, note, { capture: true });
  }
  addEventListener("focusin", (event) => {
    const target = /** @type {Element} */ (event.target);
    const isPinned = target.closest(".pinned") && target.getBoundingClientRect().bottom <= innerHeight;
    const isBox = target instanceof HTMLInputElement && target.selectionStart !== null;
    if ((usesKeys || isBox) && !isPinned) target.scrollIntoView({ block: "nearest" });
  });
}

/** Scroll to the top of the page, and leave no focus behind. */
export function showTop() {
  const heading = document.querySelector("h1");
  if (heading && scrollY > 0) offerFocus(heading);
  scrollTo(0, 0);
}

/**
 * Scroll the focus out from under something that has just appeared.
 * @param {Element} cover
 */
export function uncoverFocus(cover) {
  const focus = document.activeElement;
  if (!focus?.matches("button, input, a")) return;
  const [over, under] = [cover.getBoundingClientRect(), focus.getBoundingClientRect()];
  const isApart =
    over.bottom < under.top || over.top > under.bottom || over.right < under.left || over.left > under.right;
  if (!isApart) focus.scrollIntoView({ block: "nearest" });
}

/** @param {Element | null | undefined} element */
function isInView(element) {
  const box = element?.getBoundingClientRect();
  return !!box && box.top >= 0 && box.bottom <= innerHeight;
}

/**
 * @param {Element | null} element
 * @returns {HTMLElement[]}
 */
function pathFrom(element) {
  const isInBody = element instanceof HTMLElement && element !== document.body;
  return isInBody ? [element, ...pathFrom(element.parentElement)] : [];
}

/** @param {HTMLElement} part */
function headingIn(part) {
  /** @type {HTMLElement | null} */
  const heading = part.querySelector("h1, h2");
  heading?.setAttribute("tabindex", "-1");
  return heading;
}
