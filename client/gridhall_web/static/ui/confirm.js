// A question before a request that is hard to undo.

import { h } from "./dom.js";
import { button } from "./widgets.js";

/**
 * @param {App} app
 * @param {{title: string, words: Content, verb: string}} question
 * @param {ClientMessage} request
 */
export function askBefore(app, { title, words, verb }, request) {
  function agree() {
    app.show(null);
    app.send(request);
  }
  const view = () => [
    h("p", words),
    h(
      "div.buttons",
      button("Cancel", () => app.show(null)),
      button(verb, agree, { class: "primary" }),
    ),
  ];
  app.show({ title, view });
}
