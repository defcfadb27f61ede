// Takes the place of fflate in the bundle. Its `zip` starts workers from blobs, which the page's policy forbids.

import { zipSync } from "../node_modules/fflate/esm/browser.js";

export * from "../node_modules/fflate/esm/browser.js";

export function zip(files, done) {
  done(null, zipSync(files));
}
