// What every page does: the keys, and tidying the address.

const address = new URL(location);
if (address.searchParams.has("token") || address.searchParams.has("done")) {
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
