// Says why the game won't start. It runs before the client, and is built as ES5, which any browser can read.

function sayTooOld() {
  document.getElementById("too-old")?.removeAttribute("hidden");
  document.getElementById("invitation")?.setAttribute("hidden", "");
}

/** @param {ErrorEvent} event */
function explain(event) {
  // Extensions put scripts of their own into a page.
  if (!/\/static\/app\.js/.test(event.filename || /** @type {HTMLScriptElement} */ (event.target).src))
    return;
  if (event.error instanceof SyntaxError) sayTooOld();
  else document.getElementById("trouble")?.removeAttribute("hidden");
}

// Of the styles that the client can't do without, browsers learnt this one last.
if (window.CSS?.supports("aspect-ratio", "1")) addEventListener("error", explain, true);
else sayTooOld();
