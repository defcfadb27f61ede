// The first script. It makes an invitation's form work at once, while the rest of the client loads.

import { saved } from "./storage.js";

const loading = import("./app.js");
const form = document.querySelector("form#invitation");

/**
 * @param {EntryRequest} [request]
 * @param {string} [newName]
 */
async function open(request, newName) {
  try {
    const { App } = await loading;
    new App().start(request, newName);
  } catch (error) {
    document.querySelector("#trouble")?.removeAttribute("hidden");
    throw error;
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {string} code
 */
function invite(form, code) {
  // There is none where names are generated, or only results are to be seen.
  const name = form.querySelector("input");
  const buttons = form.querySelectorAll("button");
  const offered = saved.name ?? "";
  if (name) name.value ||= offered;
  form.onsubmit = (event) => {
    event.preventDefault();
    const wish = (event.submitter ?? buttons[0]).getAttribute("value");
    // Another tab may have changed the name since it was offered here.
    const newName = name && name.value !== offered ? name.value.trim() : undefined;
    for (const button of buttons) button.disabled = true;
    open(wish === "watch" ? { type: "watch", code } : { type: "join", code, wait: true }, newName);
  };
  for (const button of buttons) button.disabled = false;
  ((!saved.name && name) || buttons[0]).focus();
}

const code = document.body.dataset.code;
if (code && saved.room?.code === code) open(saved.room);
else if (code && form instanceof HTMLFormElement) invite(form, code);
else if (!document.querySelector("#dead-end")) open();
