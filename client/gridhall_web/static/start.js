// Where the client begins: it starts the app, or waits for an invitation's form.

import { replacePath } from "./address-bar.js";
import { App } from "./app.js";
import { restoreCopy } from "./net/token-copy.js";
import { startFromLink } from "./screens/devices.js";
import { borrowPassword, IS_TV, saved } from "./storage.js";
import { noteChoice } from "./ui/widgets.js";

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
  form.onclick = noteChoice;
  form.onsubmit = (event) => {
    event.preventDefault();
    const wish = form.dataset.choice ?? buttons[0].value;
    // Another tab may have changed the name since it was offered here.
    const newName = name && name.value !== offered ? name.value.trim() : undefined;
    // Disabling the buttons against a second tap would drop the focus.
    form.onsubmit = (again) => again.preventDefault();
    new App().start(wish === "watch" ? { type: "watch", code } : { type: "join", code, wait: true }, newName);
  };
  for (const button of buttons) button.disabled = false;
  ((!saved.name && name) || buttons[0]).focus();
}

function showTv() {
  borrowPassword();
  const app = new App();
  app.start({ type: "watch", code: /** @type {Place} */ (app.place).code });
}

function deviceSecret() {
  return /^#device=([\w-]{1,100})/.exec(location.hash)?.[1];
}

/** @param {string} [secret] */
function begin(secret) {
  const form = document.querySelector("form#invitation");
  const code = document.body.dataset.code;
  if (IS_TV) showTv();
  else if (secret) startFromLink(new App(), secret);
  else if (code && saved.room?.code === code) new App().start(saved.room);
  else if (code && form instanceof HTMLFormElement) invite(form, code);
  else if (!document.querySelector("#dead-end")) new App().start();
}

// check.js has run by now.
if (document.querySelector("#too-old[hidden]")) {
  const secret = deviceSecret();
  if (secret) replacePath("");
  // A link that is pasted into an open tab changes only the fragment.
  addEventListener("popstate", (event) => {
    if (!deviceSecret()) return;
    event.stopImmediatePropagation();
    location.reload();
  });
  restoreCopy().then(() => begin(secret));
}
