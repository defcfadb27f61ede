// "Show on a TV": the way to a room's screen.

import { ROOT } from "../storage.js";
import { h } from "../ui/dom.js";
import { typedAddress } from "../ui/entry.js";
import { button } from "../ui/widgets.js";

/**
 * @param {App} app
 * @param {string} code
 */
export function tvButton(app, code) {
  const view = () => [
    h("p", "Type this into the TV's browser. It takes no seat, and asks for no name."),
    h("p.figure.good.tv-address", typedAddress(`tv/${code}`)),
    h("p.note", "If this device is plugged into the TV, or casts to it:"),
    h(
      "a.button.primary",
      { href: `${ROOT}tv/${code}`, target: "_blank", rel: "noopener" },
      "Open it in a new tab",
    ),
  ];
  return button("Show on a TV", () => app.show({ title: "Show on a TV", view, givesWay: true }), {
    icon: "screen",
    class: "quiet across",
  });
}
