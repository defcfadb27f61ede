// Fails if the built client uses something that its oldest browsers lack, by MDN's compatibility data.
// esbuild sees to the syntax, and tsconfig.json's `lib` to the methods of JavaScript's own types.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { api, css, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const { browsers, optional } = JSON.parse(readFileSync("scripts/old-browsers.json", "utf8"));
const allowed = Object.values(optional).flat();
const WEB = "client/gridhall_web";
const read = (name) => readFileSync(`${WEB}/${name}`, "utf8");
const parts = (feature) => Object.entries(feature).filter(([name]) => name !== "__compat");
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** Whether one of the browsers got the feature later, or never. One that MDN doesn't list passes. */
function isNew(feature) {
  const since = ({ version_added, flags, prefix, alternative_name, partial_implementation }) =>
    flags || prefix || alternative_name || partial_implementation
      ? NaN
      : Number.parseFloat(`${version_added}`.replace("≤", ""));
  const has = ([browser, oldest]) =>
    [feature.__compat.support[browser]].flat().some((support) => since(support) <= oldest);
  return !!feature?.__compat && !Object.entries(browsers).every(has);
}

/** Return the names that are new wherever they occur, since a name alone doesn't say whose member it is. */
function newNames(features) {
  const old = new Set(features.filter(([, feature]) => !isNew(feature)).map(([name]) => name));
  return new Set(features.map(([name]) => name).filter((name) => !old.has(name)));
}

function* newInStyle(style) {
  const below = (feature) => parts(feature).flatMap((part) => [part, ...below(part[1])]);
  const functions = newNames(below(css.types));
  for (const [, name, value] of style.matchAll(/[{;]([a-z-]+):([^{};]+)(?=[;}])/g)) {
    if (allowed.includes(name)) continue;
    const property = css.properties[name];
    if (isNew(property)) yield name;
    for (const word of value.split(/[ ,]/)) if (isNew(property?.[word])) yield `${name}: ${word}`;
    yield* found(value, /([a-z-]+)\(/g).filter((each) => functions.has(each));
    // MDN lists these units in groups.
    yield* found(value, /\d([dsl]v(?:[whib]|min|max)|cq[a-z]+)\b/g);
    yield* found(value, /\d([a-z]+)\b/g).filter((unit) => isNew(css.types.length[unit]));
  }
  for (const selector of found(style, /([^{};]+)\{/g).filter((each) => !each.startsWith("@")))
    yield* found(selector, /(::?[a-z-]+)/g).filter((name) => isNew(css.selectors[name.replace(/:+/, "")]));
  yield* found(style, /(@[a-z-]+)/g).filter((name) => isNew(css["at-rules"][name.slice(1)]));
}

/** Return the members of our own objects and of the server's messages. */
function ownNames(script) {
  const modules = readdirSync(`${WEB}/static`, { recursive: true }).filter((name) => name.endsWith(".js"));
  return new Set([
    ...found(script, /[{,;} ](\w+)(?:[:=]|\([\w,]*\)\{)/g),
    ...found(read("types.d.ts") + read("protocol.d.ts"), /(\w+)\??[:(]/g),
    ...modules.flatMap((name) => found(read(`static/${name}`), /@property \{.*\} \[?(\w+)/g)),
  ]);
}

function* newInScript(script) {
  const types = [...parts(api), ...parts(javascript.builtins)];
  const members = newNames(
    types
      // The members of a type that is new can't be reached without a name that is new too.
      .filter(([name, type]) => !isNew(type) || name === "HTMLDialogElement")
      .flatMap(([, type]) => parts(type).map(([name, member]) => [name.replace(/_static$/, ""), member])),
  );
  const globals = newNames([...types, ...parts(api.Window)]);
  const ours = ownNames(script);
  // Strings such as "div.transport" hold no member.
  const code = script.replace(/"[\w.-]*"/g, "");
  yield* found(code, /\.(\w+)/g).filter((name) => members.has(name) && !ours.has(name));
  yield* found(script, /(?:new |instanceof )([A-Z]\w+)/g).filter((name) => globals.has(name));
  yield* found(script, /(?<![\w.#$])(\w{4,})[(.]\S/g).filter((name) => globals.has(name) && !ours.has(name));
  // esbuild leaves a pattern that it can't translate to fail when it is run.
  yield* found(script, /(\(\?<[=!])/g);
}

for (const name of new Set([...newInStyle(read("built/style.css")), ...newInScript(read("built/app.js"))])) {
  if (allowed.includes(name)) continue;
  console.error(`"${name}" is too new. Do without it, or list it as optional in scripts/old-browsers.json.`);
  process.exitCode = 1;
}
