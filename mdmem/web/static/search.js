// The served search page: the server draws the results.

import { fetchPart } from "./fetch_part.js";
import { follow } from "./search_state.js";

follow(async (isStale) => {
  const part = await fetchPart("found", location.href);
  if (isStale()) return;
  document.title = part.ownerDocument.title;
  document.getElementById("found").replaceChildren(...(part.id ? part.childNodes : [part]));
  document.getElementById("announcement").textContent = document.getElementById("total")?.textContent ?? "";
});
