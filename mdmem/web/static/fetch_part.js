// Fetching a page of the viewer, to put a part of it into this one.

const UNREACHABLE = "The viewer does not answer. Is mdmem serve still running?";
const RESTARTED = "The viewer was restarted. Open the address that mdmem serve printed.";

// The element with this id or, if the server refused, a line that says why.
export async function fetchPart(id, address, options) {
  let problem = UNREACHABLE;
  try {
    const answer = await fetch(address, options);
    const text = answer.status === 403 ? RESTARTED : await answer.text();
    const page = new DOMParser().parseFromString(text, "text/html");
    if (page.getElementById(id)) return page.getElementById(id);
    problem = (page.getElementById("problem") ?? page.body).textContent;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  return Object.assign(document.createElement("p"), { className: "banner low", role: "alert", textContent: problem });
}
