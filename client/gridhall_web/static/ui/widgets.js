// Buttons, choices and forms, as real elements, which bring keyboards and screen readers with them.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @typedef {import("./icons.js").IconName} IconName */
/** @typedef {import("./dom.js").Props & {icon?: IconName}} ButtonProps */

/**
 * @param {Content} label
 * @param {(() => unknown) | null} action Without one, the button is disabled.
 * @param {ButtonProps} props
 */
export function button(label, action, { icon: name, ...props } = {}) {
  const onclick = action && (() => void action());
  return h("button", { type: "button", disabled: !action, onclick, ...props }, name && icon(name), label);
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(() => unknown) | null} action
 * @param {import("./dom.js").Props} props
 */
export function iconButton(name, label, action, props = {}) {
  const look = { icon: name, "aria-label": label, title: label, class: "quiet square", key: name };
  return button(null, action, { ...look, ...props });
}

/**
 * The buttons under a list that has more than one page.
 * @param {(() => unknown) | false} back False on the first page.
 * @param {(() => unknown) | false} on False on the last.
 */
export function pager(back, on, labels = ["Previous", "Next"]) {
  return (back || on) && h("div.buttons", button(labels[0], back || null), button(labels[1], on || null));
}

/** @param {Record<string, Content>} values By caption. */
export function figures(values) {
  const pairs = Object.entries(values).map(([name, value]) =>
    h("div", h("dt.caption", name), h("dd", value)),
  );
  return h("dl.figures", pairs);
}

/**
 * The words of a row in a list: a title, with notes under it.
 * @param {string} title
 * @param {Content[]} notes
 */
export function rowText(title, ...notes) {
  const lines = notes.map((note) => h("span.note", note));
  return h("div.grow", h("strong", h("bdi", title)), lines);
}

/**
 * A form that calls `submit` with a reader of its fields.
 * @param {string} selector
 * @param {(field: (name: string) => HTMLInputElement, choice?: string) => void} submit
 * @param {Content[]} content
 */
export function form(selector, submit, ...content) {
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const element = /** @type {HTMLFormElement} */ (event.currentTarget);
    submit(
      (name) => /** @type {HTMLInputElement} */ (element.elements.namedItem(name)),
      element.dataset.choice,
    );
  }
  return h(selector, { onsubmit, onclick: noteChoice }, content);
}

/**
 * A form's click handler, which keeps the pressed button's value as `data-choice`: Safari 15 doesn't say which
 * button submitted a form. Enter counts as a click on the first.
 * @param {Event} event
 */
export function noteChoice({ target, currentTarget }) {
  const pressed = /** @type {Element} */ (target).closest("button");
  if (pressed) /** @type {HTMLFormElement} */ (currentTarget).dataset.choice = pressed.value;
}

/**
 * @param {string} label
 * @param {import("./dom.js").Props} props
 */
export function field(label, props) {
  return h("label.field", h("span", label), h("input", { autocomplete: "off", ...props }));
}

/**
 * A row of radio buttons.
 * @param {OptionRow} row
 * @param {Options} chosen
 * @param {(values: Options) => void} change
 */
export function choices(row, chosen, change) {
  const options = row.choices.map(([label, values]) => {
    const checked = label === chosenIn(row, chosen);
    const input = h("input", { type: "radio", name: row.title, checked, onchange: () => change(values) });
    return h("label", input, h("span", label));
  });
  const group = { key: row.title, role: "radiogroup", "aria-label": row.title };
  return h("div.choices", group, h("span.note", { "aria-hidden": true }, row.title), h("div", options));
}

/**
 * Return the options that are not null. In a menu, null stands for an option's default.
 * @param {Options} options
 */
export function withoutDefaults(options) {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null));
}

/**
 * @param {Options} values
 * @param {Options} options
 */
function holds(values, options) {
  return Object.entries(withoutDefaults(values)).every(([name, value]) => options[name] === value);
}

/**
 * Return the rows that are offered with these options.
 * @param {OptionRow[]} rows
 * @param {Options} options
 */
export function offered(rows, options) {
  return rows.filter(({ when = {} }) => holds(when, options));
}

/**
 * Return the label of the choice that the options match. One of nothing but defaults is the last resort.
 * @param {OptionRow} row
 * @param {Options} options
 */
export function chosenIn(row, options) {
  const matches = row.choices.filter(([, values]) => holds(values, options));
  return (matches.find(([, values]) => Object.keys(withoutDefaults(values)).length) ?? matches[0])?.[0];
}

/**
 * Give an element the focus, unless the player is typing or a dialog is open. A button below the screen doesn't get
 * it, since Enter would press it unseen.
 * @param {HTMLElement} element
 */
export function offerFocus(element) {
  const busy = document.activeElement instanceof HTMLInputElement || document.querySelector("dialog[open]");
  const isUnseen = element.matches("button") && element.getBoundingClientRect().top > innerHeight;
  if (!(busy || isUnseen)) element.focus({ preventScroll: true });
}
