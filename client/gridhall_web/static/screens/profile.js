// Choosing a name and a colour.

import { facts } from "../facts.js";
import { portrait } from "../games/snake/portrait.js";
import { ROOT, save, saved } from "../storage.js";
import { h } from "../ui/dom.js";
import { field, form } from "../ui/widgets.js";
import { deviceButtons } from "./devices.js";

const COLOUR_NAMES = ["Green", "Blue", "Yellow", "Pink", "Violet", "Cyan", "Orange", "White"];

/**
 * Save a change, and tell the server.
 * @param {App} app
 * @param {{name?: string, colour?: string}} change
 */
function changeProfile(app, change) {
  save(change);
  app.send({ type: "profile", name: saved.name, colour: saved.colour });
}

function nameField() {
  const look = { maxlength: facts.name_length, required: true, pattern: ".*\\S.*", autocomplete: "nickname" };
  return field("Your name", { name: "name", value: saved.name ?? "", ...look });
}

/**
 * Whether the invitation to this code would ask for none, as where names are generated.
 * @param {string} code
 */
export async function needsNoName(code) {
  const answer = await fetch(`${ROOT}r/${code}`, { method: "HEAD" }).catch(() => null);
  return answer?.headers.get("Gridhall-Asks-Name") === "no";
}

/**
 * @param {App} app
 * @param {() => void} then
 */
export function askName(app, then) {
  const view = () =>
    form(
      "form.stack",
      (field) => {
        changeProfile(app, { name: field("name").value.trim() });
        app.show(null);
        then();
      },
      h("p.note", "The others see it. You are asked only once."),
      nameField(),
      h("button.primary", "Continue"),
    );
  app.show({ title: "What is your name?", view });
}

/**
 * Swatches, the browser's own picker, and the snake as it will look.
 * @param {App} app
 */
export function colourPicker(app) {
  const { players, seat } = app.model;
  const colour = saved.colour ?? players.get(seat ?? -1)?.colour ?? facts.seat_colours[0];
  const swatches = facts.seat_colours.slice(0, COLOUR_NAMES.length).map((each, index) => {
    const onchange = () => changeProfile(app, { colour: each });
    const input = { type: "radio", name: "colour", "aria-label": COLOUR_NAMES[index], onchange };
    return h(
      "label",
      { style: { "--colour": each } },
      h("input", { ...input, checked: each === colour }),
      h("span"),
    );
  });
  const onchange = (/** @type {{target: HTMLInputElement}} */ event) =>
    changeProfile(app, { colour: event.target.value });
  return h(
    "div.choices.swatches",
    { role: "group", "aria-label": "Your colour" },
    h("span.note", "Colour", portrait([colour], 0, { own: true })),
    h(
      "div",
      swatches,
      h(
        "label.any",
        h("input", { type: "color", "aria-label": "Any colour", value: colour, onchange }),
        h("span"),
      ),
    ),
  );
}

/** @param {App} app */
export function editProfile(app) {
  const view = () =>
    form(
      "form.stack",
      (field) => {
        changeProfile(app, { name: field("name").value.trim() });
        app.show(null);
      },
      nameField(),
      colourPicker(app),
      h("button.primary", "Done"),
      deviceButtons(app),
    );
  app.show({ title: "Name and colour", view });
}
