// How to get in, for a screen that a whole room looks at.

import { publicLink } from "../facts.js";
import { h } from "./dom.js";
import { qrCode, reachOf } from "./share.js";
import { squareIn } from "./square.js";

/** Return what to type into a browser, which tries https by itself. */
export function typedAddress(path = "") {
  return publicLink(path).replace(/^https:\/\/|\/$/g, "");
}

/**
 * The address, the code and the QR code.
 * @param {{code: string, locked: boolean}} place
 * @param {Content} [more]
 */
export function entryPanel({ code, locked }, more) {
  const link = publicLink(`r/${code}`);
  // Where the address needs two lines, it breaks before the port and not within it.
  const [host, ...port] = typedAddress().split(/(?=:\d+(?:\/|$))/);
  return h(
    "section.panel.entry",
    h(
      "p.where",
      locked ? "Entry is locked." : ["Scan, or type the code at ", h("strong", host, h("wbr"), port)],
    ),
    h("p.code", code),
    squareIn("div.qr-space", qrCode(link)),
    reachOf(link) && h("p.warning", reachOf(link)),
    more,
  );
}
