// Handing a file to the browser's downloads.

/**
 * @param {string} name
 * @param {Blob} file
 */
export function saveFile(name, file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Safari reads the file only after its owner has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
