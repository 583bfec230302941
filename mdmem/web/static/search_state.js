// Keeps a search page and its address in step. `show` draws the results for the address, unless `isStale()` by then.

const PAUSE_MS = 120;

export function follow(show) {
  const form = document.getElementById("search");
  const box = form.elements.q;
  const found = document.getElementById("found");
  const isNarrow = matchMedia("(max-width: 56rem)");
  let timer;
  let latest = 0;
  let shown = Promise.resolve();
  // A run of keystrokes is one step for the back button.
  let isTyping = false;

  function foldFacets(isOpen) {
    const facets = found.querySelector(".facets");
    if (facets) facets.open = isOpen || !isNarrow.matches;
  }

  async function refresh() {
    const turn = ++latest;
    const wasOpen = found.querySelector(".facets")?.open;
    const label = found.contains(document.activeElement) && document.activeElement.firstChild?.textContent;
    found.ariaBusy = "true";
    // One search at a time: those that were overtaken while they waited are never sent.
    await (shown = shown.catch(reportError).then(() => turn === latest && show(() => turn !== latest)));
    if (turn !== latest) return;
    found.ariaBusy = "false";
    foldFacets(wasOpen);
    if (label) [...found.querySelectorAll("a")].find((link) => link.firstChild?.textContent === label)?.focus();
  }

  function go(address, replace) {
    if (String(address) !== location.href) history[replace ? "replaceState" : "pushState"](null, "", address);
    refresh();
  }

  function typed() {
    const address = new URL(location);
    address.searchParams.set("q", box.value);
    address.searchParams.delete("page");
    go(address, isTyping);
    isTyping = true;
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(typed, PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    clearTimeout(timer);
    typed();
    isTyping = false;
  });
  found.addEventListener("click", (event) => {
    const link = event.target.closest(".facets a, .tabs a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    clearTimeout(timer);
    isTyping = false;
    // The link may have been drawn before the last keystroke.
    const address = new URL(link.href);
    if (box.value) address.searchParams.set("q", box.value);
    go(address, false);
  });
  addEventListener("popstate", () => {
    clearTimeout(timer);
    isTyping = false;
    box.value = new URL(location).searchParams.get("q") ?? "";
    refresh();
  });
  box.value = new URL(location).searchParams.get("q") ?? "";
  // The search may have been started in the header's box, and typing goes on where it stopped.
  box.setSelectionRange(box.value.length, box.value.length);
  foldFacets(false);
  return refresh;
}
