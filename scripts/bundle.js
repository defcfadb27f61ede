// Builds the files that the server sends to browsers. With --check, it only says whether they are current.

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { build } from "esbuild";

const WEB = "client/gridhall_web";
const { browsers } = JSON.parse(readFileSync("scripts/old-browsers.json", "utf8"));
const SHARED = {
  outdir: `${WEB}/built`,
  target: Object.entries(browsers).map(([name, version]) => name.replace("safari_", "") + version),
  bundle: true,
  minify: true,
  write: false,
  logLevel: "warning",
  // The checker's settings say nothing about what browsers get.
  tsconfigRaw: {},
};
const sheets = readdirSync(`${WEB}/style`).filter((name) => name.endsWith(".css"));
const imports = sheets.sort().map((name) => `@import "./${name}";`);
/** A module of static/lazy/, which is loaded only when it is needed, with its libraries' licences. */
function lazy(name, licences) {
  const texts = licences.map((file) => readFileSync(`node_modules/${file}`, "utf8"));
  return {
    entryPoints: [`${WEB}/static/lazy/${name}.js`],
    format: "esm",
    alias: { fflate: "./scripts/fflate-without-workers.js" },
    footer: { js: `/*\n${texts.join("\n")}*/` },
  };
}

const BUILDS = [
  lazy("workbook", ["write-excel-file/LICENSE", "fflate/LICENSE", "d3-dsv/LICENSE"]),
  lazy("gzip", ["fflate/LICENSE"]),
  lazy("qr", ["uqr/LICENSE"]),
  { entryPoints: { app: `${WEB}/static/start.js` }, format: "esm" },
  { entryPoints: [`${WEB}/static/check.js`], target: "es5" },
  { entryPoints: [`${WEB}/static/icon.svg`], loader: { ".svg": "copy" } },
  { stdin: { contents: imports.join(""), resolveDir: `${WEB}/style`, loader: "css" }, entryNames: "style" },
];

const results = await Promise.all(BUILDS.map((options) => build({ ...SHARED, ...options })));
const stale = results
  .flatMap((result) => result.outputFiles)
  .filter(({ path, contents }) => !existsSync(path) || !readFileSync(path).equals(contents));
for (const { path, contents } of stale) {
  if (process.argv.includes("--check")) {
    console.error(`${relative(".", path)} is out of date. Run: make bundle`);
    process.exitCode = 1;
  } else {
    mkdirSync(SHARED.outdir, { recursive: true });
    writeFileSync(path, contents);
  }
}
