// Passing a link on. Over plain http there is no clipboard API and no share sheet.

import { ROOT } from "../storage.js";
import { h } from "./dom.js";
import { button } from "./widgets.js";

/**
 * A link in a box, with buttons to copy and share it.
 * @param {App} app
 * @param {string} link
 * @param {string} text What the link is, for the share sheet.
 */
export function linkBox(app, link, text) {
  /** @type {HTMLInputElement} */
  let box;
  async function copy() {
    box.select();
    try {
      if (navigator.clipboard) await navigator.clipboard.writeText(link);
      else if (!document.execCommand("copy")) throw new Error("Copying was refused");
      app.say("The link is copied.");
    } catch {
      app.say("This browser won't copy for us. The link is selected: copy it from the box.");
    }
  }
  const updated = (/** @type {HTMLInputElement} */ element) => {
    box = element;
  };
  // Closing the share sheet counts as an error.
  const share = () => navigator.share({ text, url: link }).catch(() => {});
  return h(
    "div.buttons.across.link-box",
    h("input", { readonly: true, value: link, "aria-label": "Link", updated, onfocus: () => box.select() }),
    h(
      "div.buttons",
      button("Copy link", copy, { icon: "copy" }),
      "share" in navigator && button("Share", share, { icon: "share" }),
    ),
  );
}

/** @param {string} link */
function isLoopback(link) {
  return /^(localhost|127\..*|\[::1\])$/.test(new URL(link).hostname);
}

/**
 * Return the link's QR code, unless no other device could follow it.
 * @param {string} link
 */
export function qrCode(link) {
  if (isLoopback(link)) return null;
  return h("img.qr", { src: `${ROOT}qr.svg?link=${encodeURIComponent(link)}`, alt: "A QR code of the link" });
}

/**
 * Return the QR code of a link that holds a secret. It is drawn here, since a proxy may log what is asked for.
 * @param {string} link
 */
export function secretQrCode(link) {
  /** @param {SVGElement} svg */
  async function mounted(svg) {
    /** @type {typeof import("../lazy/qr.js")} */
    const { qrPath } = await import(`${ROOT}static/qr.js`);
    const { path, side } = qrPath(link);
    svg.setAttribute("viewBox", `0 0 ${side} ${side}`);
    svg.firstElementChild?.setAttribute("d", path);
  }
  const look = { role: "img", "aria-label": "A QR code of the link", "shape-rendering": "crispEdges" };
  return !isLoopback(link) && h("svg.qr.secret", { key: link, mounted, ...look }, h("path"));
}

/**
 * Return a warning if the link can't work from everywhere.
 * @param {string} link
 */
export function reachOf(link) {
  const host = new URL(link).hostname;
  if (isLoopback(link))
    return "This link works only on this computer. To invite others, open the server by the address at which they reach it.";
  const isLocal = /^(10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.[\d.]+$|\.(local|lan)$|^[^.:]+$/.test(
    host,
  );
  return isLocal ? "This link works only on the same network." : "";
}
