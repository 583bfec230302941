// Every form that writes. It is sent once, and only to a viewer that answers, so that a restart loses nothing.

const page = document.documentElement.dataset;
const RESTARTED =
  "Not saved: the viewer was stopped or restarted. What you typed is still here. " +
  "Open the address that mdmem serve printed in another tab, and then try again in this one.";

// Each run of the server has a root of its own. The tabs of one store tell each other theirs.
const channel = new BroadcastChannel(`mdmem ${page.store}`);
const roots = new Set([page.root ?? ""]);
channel.onmessage = ({ data }) => (data.root ? roots.add(data.root) : channel.postMessage({ root: page.root }));
channel.postMessage({ root: page.root });

async function workingRoot() {
  for (const root of [...roots].reverse()) {
    const answer = await fetch(`${root}/static/icon.svg`, { cache: "no-store" }).catch(() => null);
    if (answer?.ok) return root;
  }
  return null;
}

async function rootOfAnotherTab() {
  channel.postMessage({});
  await new Promise((done) => setTimeout(done, 300));
  return workingRoot();
}

let checked = null;

addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || form === checked) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  form.querySelector(".unsent")?.remove();
  const root = (await workingRoot()) ?? (await rootOfAnotherTab());
  form.ariaBusy = "false";
  if (root === null) {
    const notice = Object.assign(document.createElement("p"), { className: "banner high unsent", role: "alert", textContent: RESTARTED });
    form.append(notice);
    notice.scrollIntoView({ block: "nearest" });
    return;
  }
  // A button named `action` hides the form's property of that name.
  form.setAttribute("action", `${root}/${form.getAttribute("action").split("/").pop()}`);
  page.root = root;
  form.dispatchEvent(new Event("sending"));
  checked = form;
  form.requestSubmit(event.submitter);
  checked = null;
});

// The editor keeps a draft in this tab until a receipt says that it was saved.
const sent = sessionStorage.getItem("sent draft");
if (sent && document.querySelector(".receipt[data-saved]")) sessionStorage.removeItem(sent);
sessionStorage.removeItem("sent draft");
