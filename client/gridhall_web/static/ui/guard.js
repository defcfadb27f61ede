// The screen changes under people's fingers, so an input counts only for what the person could have seen.
// Every draw and every press passes through here, and no screen needs code of its own for it.

/** How long a control ignores presses after it has changed. A double click takes up to this long. */
const MOMENT_MS = 500;
/** A control that shifts by no more than this is still under the finger. */
const SHIFT_PX = 10;
/** A tap beside a dialog presses the dialog itself. Steering is `data-instant`, and never waits. */
const CONTROLS = "button:not([data-instant]), a, summary, input[type=radio], input[type=color], dialog";

/** @type {WeakMap<Element, number>} When each control last appeared or changed its meaning. */
const changedAt = new WeakMap();
/** @type {WeakMap<Element, number>} */
const movedAt = new WeakMap();

/** Return the box that has the cursor, if one has. */
export function activeBox() {
  const box = document.activeElement;
  return box instanceof HTMLInputElement && box.selectionStart !== null && !box.readOnly ? box : null;
}

/**
 * Draw, and note which controls are new. If the box that is being typed in goes, the cursor moves to the one that
 * takes its place. Where none does, the box gets a `lost` event, whose listener may arrange for one.
 * @param {() => void} draw
 */
export function guarded(draw) {
  const before = survey();
  const box = activeBox();
  const { selectionStart = 0, selectionEnd = 0 } = box ?? {};
  draw();
  if (box?.value && box !== document.activeElement) {
    if (!box.isConnected && !heirOf(box)) {
      box.dispatchEvent(new Event("lost"));
      draw();
    }
    heirOf(box)?.focus();
    heirOf(box)?.setSelectionRange(selectionStart, selectionEnd);
  }
  const now = performance.now();
  for (const [control, { meaning, x, y }] of survey()) {
    const old = before.get(control);
    if (old?.meaning !== meaning) changedAt.set(control, now);
    else if (Math.hypot(x - old.x, y - old.y) > SHIFT_PX) movedAt.set(control, now);
  }
}

/**
 * Have presses checked before anything else hears of them.
 * @param {() => void} missed Called for a press that is ignored only because its control had moved.
 */
export function guardInput(missed) {
  const first = { capture: true };
  let downAt = 0;
  let countedAt = -Infinity;
  addEventListener(
    "pointerdown",
    (event) => {
      downAt = event.timeStamp;
    },
    first,
  );
  addEventListener(
    "click",
    (event) => {
      const target = /** @type {Element} */ (event.target);
      const control = target.closest("label")?.control ?? target.closest(CONTROLS);
      // Enter in a box clicks its form's button, and means the text.
      if (!control || (!event.detail && activeBox()?.value)) return;
      const changed = changedAt.get(control) ?? -Infinity;
      // A key follows the focus, wherever that has moved.
      const age = event.detail
        ? downAt - Math.max(changed, movedAt.get(control) ?? -Infinity)
        : event.timeStamp - changed;
      if (age >= MOMENT_MS) {
        countedAt = event.timeStamp;
        return;
      }
      event.preventDefault();
      event.stopImmediatePropagation();
      // The second half of a double tap needs no answer.
      if (event.detail && downAt - Math.max(changed, countedAt) >= MOMENT_MS) missed();
    },
    first,
  );
  // Held down, Enter would press one control after another.
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
    first,
  );
  // A form's own button leaves the cursor in the box, and so a phone's keyboard open.
  addEventListener("mousedown", (event) => {
    const pressed = /** @type {Element} */ (event.target).closest("button");
    if (pressed?.form && pressed.type === "submit" && pressed.form === activeBox()?.form)
      event.preventDefault();
  });
}

/** A dialog puts everything else out of reach. */
function topLayer() {
  return document.querySelector("dialog") ?? document.body;
}

/** @param {HTMLInputElement} box */
function heirOf({ name, value }) {
  return [...topLayer().querySelectorAll("input")].find((each) => each.name === name && each.value === value);
}

/** Return what each control within reach means, and where its middle is. */
function survey() {
  const top = topLayer();
  return new Map(
    [top, ...top.querySelectorAll(CONTROLS)].map((control) => {
      const { x, y, width, height } = control.getBoundingClientRect();
      const meaning = control === top ? "" : meaningOf(control);
      return [control, { meaning, x: x + width / 2, y: y + height / 2 }];
    }),
  );
}

/**
 * A `title` comes first, so that a control whose label changes can say that its meaning does not.
 * @param {Element} control
 */
function meaningOf(control) {
  const name = control.getAttribute("title") ?? control.getAttribute("aria-label");
  return `${name ?? (control.closest("label") ?? control).textContent} ${control.getAttribute("aria-pressed")}`;
}
