// A question before a request that can't be taken back.

import { h } from "./dom.js";
import { button } from "./widgets.js";

/** @typedef {{title: string, words: Content, verb: string, done?: string}} Question */

/**
 * @param {App} app
 * @param {Question | (() => Question | null | undefined | false)} question A function follows the model, and
 *   returns nothing once the question no longer applies. The dialog then closes, and nothing is sent.
 * @param {ClientMessage} request
 */
export function askBefore(app, question, request) {
  const read = () => (typeof question === "function" ? question() : question) || null;
  async function agree() {
    const asked = read();
    app.show(null);
    if (asked && (await app.send(request)) && asked.done) app.say(asked.done);
  }
  app.show({
    get title() {
      return read()?.title ?? "";
    },
    isOver: () => !read(),
    view: () => [
      h("p", read()?.words),
      h(
        "div.buttons",
        button("Cancel", () => app.show(null)),
        button(read()?.verb, agree, { class: "primary" }),
      ),
    ],
  });
}
