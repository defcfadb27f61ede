// What a person would find on the page. `tests/web/inspection.py` adds this to a tab before the page's own scripts.

(() => {
  const CONTROLS = "button, a[href], summary, input";
  const BOXES = "input:not([type=radio], [type=range], [type=color], [type=file], [readonly])";
  /** These lead nowhere. */
  const TOOLS = ["Mute the sound", "Full screen"];
  /** The element that has the focus, or that had it until the page took it away. */
  let focused = null;
  let lastInspected = null;

  const labelOf = (element) =>
    (element.ariaLabel ?? (element.labels?.[0] ?? element).textContent).trim().slice(0, 60);
  const isUsable = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && !element.disabled && !element.closest(".unseen");
  const isOurs = (element) => !element.href || new URL(element.href).origin === location.origin;

  function controls() {
    const top = document.querySelector("dialog") ?? document.body;
    return [...top.querySelectorAll(CONTROLS)].filter(isUsable);
  }

  /** Say what hides the element's middle or one of its edges, where it is now. */
  function coverOf(element) {
    const { left, top, width, height } = element.getBoundingClientRect();
    // A toast lets presses through, so no hit test finds it.
    const toasts = [...document.querySelectorAll(".toast")].map((each) => each.getBoundingClientRect());
    const [middle, centre] = [top + height / 2, left + width / 2];
    const points = [
      [centre, middle],
      [centre, top + 4],
      [centre, top + height - 4],
      [left + 4, middle],
      [left + width - 4, middle],
    ];
    for (const [x, y] of points) {
      const hit = document.elementFromPoint(x, y);
      if (!hit) return "is off the screen";
      if (hit.contains(element) && hit !== element) return "is cut off";
      if (!element.contains(hit)) {
        const cover = hit.closest(".card, .pinned, button") ?? hit;
        return `is covered by ${[cover.localName, ...cover.classList].join(".")}`;
      }
      if (toasts.some((box) => x > box.left && x < box.right && y > box.top && y < box.bottom))
        return "is covered by a toast";
    }
    return "";
  }

  function ancestorsOf(element) {
    return element ? [element, ...ancestorsOf(element.parentElement)] : [];
  }

  /** A script can scroll anything. Nobody should have to during a round, but in the chat. */
  function mayScroll(element) {
    if (element.closest(".table") && !element.matches(".log")) return false;
    return element === document.scrollingElement || getComputedStyle(element).overflowY === "auto";
  }

  /** Scroll as a person could until the element is uncovered, or else say what hides it. */
  function reach(element) {
    let cover = coverOf(element);
    for (const block of ["center", "end", "start"]) {
      if (!cover) break;
      const fixed = ancestorsOf(element).filter((each) => !mayScroll(each));
      keepingScroll(fixed, () => element.scrollIntoView({ block }));
      cover = coverOf(element);
    }
    return cover;
  }

  function keepingScroll(elements, action) {
    const places = elements.map((each) => [each, each.scrollLeft, each.scrollTop]);
    const result = action();
    for (const [each, left, top] of places) each.scrollTo(left, top);
    return result;
  }

  function coveredControls() {
    // A board that is not live is covered on purpose.
    const live = controls().filter((each) => !each.closest(".stage.stale"));
    return live.flatMap((each) => {
      const cover = coverOf(each) && keepingScroll(ancestorsOf(each), () => reach(each));
      return cover ? [`reach: "${labelOf(each)}" ${cover}`] : [];
    });
  }

  /** Whoever has scrolled away from the focus knows where it is, so it is looked at only when it has moved. */
  function hiddenFocus() {
    const element = document.activeElement;
    if (element === document.body)
      return focused ? [`focus: it fell to the page from "${labelOf(focused)}"`] : [];
    if (!element.matches(`:is(${CONTROLS}):not(:disabled):focus-visible`)) lastInspected = element;
    if (element === lastInspected) return [];
    const ringed = element.matches(".choices input") ? element.nextElementSibling : element;
    if (element.closest(".stage.stale")) return [];
    const fault = getComputedStyle(ringed).outlineStyle === "none" ? "has no outline" : coverOf(element);
    if (!fault) lastInspected = element;
    return fault ? [`focus: "${labelOf(element)}" ${fault}`] : [];
  }

  addEventListener("focusin", ({ target }) => {
    focused = target;
  });
  addEventListener("focusout", ({ target }) =>
    queueMicrotask(() => {
      if (focused === target && isUsable(target)) focused = null;
    }),
  );
  // The tests hear of presses on the console, since a press may lead to another document.
  for (const type of ["pointerdown", "click"]) {
    const tell = (event) => {
      const control = event.target.closest(CONTROLS);
      if (control && !isOurs(control)) event.preventDefault();
      if (control) console.debug(`${type} ${labelOf(control)}`);
    };
    addEventListener(type, tell, { capture: true });
  }

  window.inspection = {
    faults: () => [...hiddenFocus(), ...coveredControls()],

    /** A TV needs no controls, only something to show. */
    hasWayOn: () =>
      (location.pathname.startsWith("/tv/") && !!document.querySelector(".code, .bar")) ||
      controls().some((each) => !TOOLS.includes(labelOf(each))),

    /** Say what hides a control before anybody has scrolled. */
    coverOf,
    coveredControls,

    /**
     * Take in the screen, so that presses count for what is on it now. With a number from 0 to 1, also choose a
     * control, or a box, and scroll to it.
     */
    look(chance, wantsBox) {
      const offered = controls().filter(
        (each) =>
          isOurs(each) && (wantsBox ? each.matches(BOXES) : !each.matches("[type=color], [type=file]")),
      );
      // Most taps go to what the screen is for, or the walk would seldom get far.
      const weighted = offered.flatMap((each) =>
        Array(each.matches(".primary") ? 8 : each.matches("[type=radio], .bar :first-child") ? 1 : 3).fill(
          each,
        ),
      );
      const chosen = chance === null ? null : weighted[Math.floor(chance * weighted.length)];
      const box = chosen && !reach(chosen) && chosen.getBoundingClientRect();
      const active = document.activeElement;
      window.pressesAt = performance.now() + 500;
      return {
        label: box ? labelOf(chosen) : null,
        point: box && [box.x + box.width / 2, box.y + box.height / 2],
        focus: active.matches(CONTROLS) ? labelOf(active) : "",
        isTyping: active.matches(BOXES) && !!active.value,
      };
    },
  };
})();
