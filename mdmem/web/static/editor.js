// The forms for writing: a preview as you type, and a draft that outlives a reload or a restart of the server.

import { fetchPart } from "./fetch_part.js";

const PAUSE_MS = 200;
// `was` goes with the text, so that a restored draft is not saved over a change that came after it.
const KEPT_FIELDS = ["title", "body", "why", "type", "tags", "files", "private", "text", "was"];
const form = document.getElementById("writing");
const draftKey = `${document.documentElement.dataset.store} ${form.dataset.draft}`;
let isUnsaved = "unsaved" in form.dataset;
let timer;
let latest = 0;

async function preview() {
  const turn = ++latest;
  const part = await fetchPart("preview", `${document.documentElement.dataset.root}/preview`, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  if (turn === latest) document.getElementById("preview").replaceChildren(...(part.id ? part.childNodes : [part]));
}

function keepDraft() {
  const fields = [...new FormData(form)].filter(([name]) => KEPT_FIELDS.includes(name));
  try {
    sessionStorage.setItem(draftKey, JSON.stringify(fields));
  } catch {
    // A text that is too long for the storage is still guarded by the question before leaving.
  }
}

function restoreDraft() {
  const fields = JSON.parse(sessionStorage.getItem(draftKey) ?? "[]");
  const changed = fields.filter(([name, value]) => form.elements[name] && form.elements[name].value !== value);
  if (!changed.some(([name]) => name !== "was")) return;
  for (const [name, value] of changed) form.elements[name].value = value;
  isUnsaved = true;
  const discard = Object.assign(document.createElement("button"), { className: "button", type: "button", textContent: "Discard it" });
  discard.addEventListener("click", () => (forgetDraft(), location.replace(location.href)));
  const notice = Object.assign(document.createElement("p"), { className: "banner info", role: "status" });
  notice.append("What you typed earlier is back. ", discard);
  form.parentElement.before(notice);
}

function forgetDraft() {
  isUnsaved = false;
  sessionStorage.removeItem(draftKey);
}

form.addEventListener("input", () => {
  isUnsaved = true;
  keepDraft();
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE_MS);
});
form.addEventListener("sending", () => {
  isUnsaved = false;
  sessionStorage.setItem("sent draft", draftKey);
});
form.addEventListener("keydown", (event) => {
  // Saving over somebody's change takes a click on the button that says so.
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
if (isUnsaved) keepDraft();
else restoreDraft();
preview();
