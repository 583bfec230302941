// The exported site's search page: Pagefind's index gives the results.

import { follow } from "./searching.js";

const HITS_A_PAGE = 15;
const MOST_CHOICES = 8;
const FILTERS = { type: "Type", stale: "Alerts", tag: "Tag", path: "Folder", year: "Period" };
const site = new URL("../", import.meta.url);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function addressWith(name, values) {
  const address = new URL(location);
  address.searchParams.delete("page");
  address.searchParams.delete(name);
  for (const value of values) address.searchParams.append(name, value);
  return address.href;
}

// Only the marks of an excerpt are taken as HTML.
function passage(excerpt) {
  const text = (html) => new DOMParser().parseFromString(`<p>${html.replaceAll("<", "&lt;")}`, "text/html").body.textContent;
  const parts = excerpt.split(/<\/?mark>/).map((part, at) => (at % 2 ? element("mark", {}, text(part)) : text(part)));
  return element("p", { className: "passage" }, ...parts);
}

function hit({ raw_url, meta, filters, excerpt }) {
  const facts = [filters.type?.[0].replaceAll("_", " "), meta.day, filters.tag?.slice(0, 4).join(", ")];
  return element(
    "li",
    { className: meta.past ? "hit past" : "hit" },
    element("a", { className: "hit-title", href: new URL(`.${raw_url}`, site) }, meta.title),
    passage(excerpt),
    element(
      "p",
      { className: "meta" },
      meta.state && element("span", { className: "badge" }, meta.state),
      filters.stale && element("span", { className: "badge low" }, "may be out of date"),
      ...facts.filter(Boolean).flatMap((fact) => [" ", element("span", {}, fact)]),
    ),
  );
}

function facet(name, counts = {}, chosen = []) {
  const order = name === "year" ? (a, b) => b - a : (a, b) => counts[b] - counts[a];
  const offered = Object.keys(counts).filter((value) => counts[value]).sort(order);
  const choices = [...new Set([...offered.slice(0, MOST_CHOICES), ...chosen])].map((value) => {
    const isChosen = chosen.includes(value);
    const href = addressWith(name, isChosen ? chosen.filter((each) => each !== value) : [...chosen, value]);
    const label = element("span", {}, name === "stale" ? "May be out of date" : value);
    const count = element("span", { className: "count" }, String(counts[value] ?? 0));
    return element("li", {}, element("a", { href, ariaCurrent: isChosen ? "true" : null }, label, " ", count));
  });
  return choices.length ? [element("h2", { className: "label" }, FILTERS[name]), element("ul", {}, ...choices)] : [];
}

function pager(page, last) {
  const link = (to, text) => element("a", { className: "button", href: addressWith("page", [to]) }, text);
  const middle = element("span", {}, `Page ${page} of ${last}`);
  return last > 1 ? [page > 1 && link(page - 1, "Previous"), middle, page < last && link(page + 1, "Next")] : [];
}

async function show(isStale) {
  const pagefind = await import(new URL("pagefind/pagefind.js", site));
  await pagefind.filters();
  const given = new URL(location).searchParams;
  const words = given.get("q")?.trim() || null;
  const page = Math.max(parseInt(given.get("page")) || 1, 1);
  const chosen = Object.keys(FILTERS).filter((name) => given.has(name));
  const filters = Object.fromEntries(chosen.map((name) => [name, given.getAll(name)]));
  const found = await pagefind.search(words, { filters, ...(words ? {} : { sort: { date: "desc" } }) });
  const hits = await Promise.all(found.results.slice((page - 1) * HITS_A_PAGE, page * HITS_A_PAGE).map((each) => each.data()));
  if (isStale()) return;
  const total = found.results.length;
  const facets = Object.keys(FILTERS).flatMap((name) => facet(name, found.filters[name], filters[name]));
  document.getElementById("total").textContent = `${total.toLocaleString("en")} ${total === 1 ? "result" : "results"}`;
  document.getElementById("hits").replaceChildren(...hits.map(hit));
  document.getElementById("facets").replaceChildren(...facets);
  document.getElementById("pager").replaceChildren(...pager(page, Math.ceil(total / HITS_A_PAGE)).filter(Boolean));
}

function showProblem() {
  const isEmpty = "empty" in document.getElementById("found").dataset;
  document.getElementById("total").textContent = isEmpty ? "0 results" : "The search index could not be loaded.";
}

follow((isStale) => show(isStale).catch(showProblem))();
