// What every page does: the keys, and tidying the address.

const address = new URL(location);
if (address.searchParams.has("token") || address.searchParams.has("done")) {
  // The cookie is sent only below the root, so a reload must ask there.
  const { root = "" } = document.documentElement.dataset;
  if (!address.pathname.startsWith(root)) address.pathname = root + address.pathname;
  address.searchParams.delete("token");
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}

const box = document.querySelector("[role=search] input[type=search]");

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = event.target.matches("input, textarea, select");
  const hits = [...document.querySelectorAll("#hits .hit-title")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && !isTyping) {
    event.preventDefault();
    box.focus();
    box.select();
  } else if (step && hits.length && (!isTyping || event.target === box)) {
    event.preventDefault();
    const next = Math.min(hits.indexOf(document.activeElement) + step, hits.length - 1);
    (hits[next] ?? box).focus();
  }
});

// A diagram that could not be drawn is shown as its source.
function showSource(image) {
  const figure = image.closest?.(".diagram");
  figure?.replaceWith(figure.querySelector("pre"));
}
addEventListener("error", (event) => showSource(event.target), true);
for (const image of document.querySelectorAll(".diagram img")) {
  if (image.complete && image.currentSrc) image.decode().catch(() => showSource(image));
}
