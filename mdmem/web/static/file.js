// A file's page: a line's number opens its `why` below the line.

import { fetchPart } from "./fetch_part.js";

const source = document.querySelector(".source");
const numbers = [...document.querySelectorAll(".source .number")];

// The numbers are one stop for the Tab key, and the arrow keys move among them.
function makeStop(chosen) {
  for (const number of numbers) number.tabIndex = number === chosen ? 0 : -1;
}
makeStop(document.querySelector(":target .number") ?? numbers[0]);

source?.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 25, PageUp: -25 }[event.key];
  if (!step || !event.target.matches(".number")) return;
  event.preventDefault();
  const next = numbers[Math.min(Math.max(numbers.indexOf(event.target) + step, 0), numbers.length - 1)];
  makeStop(next);
  next.focus();
});

source?.addEventListener("click", async (event) => {
  const number = event.target.closest('.number[href*="/why/"]');
  if (!number || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  makeStop(number);
  const wasOpen = number.ariaExpanded === "true";
  source.querySelector(".why")?.remove();
  source.querySelector("[aria-expanded]")?.removeAttribute("aria-expanded");
  if (wasOpen) return;
  const panel = Object.assign(document.createElement("div"), { className: "why", textContent: "Reading the history…" });
  number.ariaExpanded = "true";
  number.parentElement.after(panel);
  const part = await fetchPart("why", number.href);
  panel.replaceChildren(...(part.id ? part.childNodes : [part]));
});
