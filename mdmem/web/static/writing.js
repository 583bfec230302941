// The forms for writing: a preview as you type, and a question before unsaved text is left behind.

import { fetchPart } from "./fetching.js";

const PAUSE_MS = 200;
const form = document.getElementById("writing");
let isUnsaved = "unsaved" in form.dataset;
let timer;
let latest = 0;

async function preview() {
  const turn = ++latest;
  const part = await fetchPart("preview", `${document.documentElement.dataset.root}/preview`, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  if (turn === latest) document.getElementById("preview").replaceChildren(...(part.id ? part.childNodes : [part]));
}

form.addEventListener("input", () => {
  isUnsaved = true;
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE_MS);
});
form.addEventListener("submit", () => (isUnsaved = false));
form.addEventListener("keydown", (event) => {
  // Saving over somebody's change takes a click on the button that says so.
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
preview();
