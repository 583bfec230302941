// The exported site's search page: Pagefind's index gives the results.

import { follow } from "./search_state.js";
import { search } from "./site_ranking.js";

const HITS_A_PAGE = 15;
const MOST_CHOICES = 8;
const FILTERS = { kind: "Kind", store: "Store", type: "Type", stale: "Alerts", tag: "Tag", path: "Folder", year: "Period" };
const LABELS = { "stale 1": "May be out of date", "kind guidance": "Guidance", "kind record": "Records", "store local": "This repository" };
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

// Only the marks of an excerpt are taken as HTML. One that starts with the hit's own title loses it.
function passage(whole, title) {
  const text = (html) => new DOMParser().parseFromString(`<p>${html.replaceAll("<", "&lt;")}`, "text/html").body.textContent;
  const repeatsTitle = text(whole.replace(/<\/?mark>/g, "")).startsWith(title);
  const excerpt = repeatsTitle ? whole.split(" ").slice(title.split(" ").length).join(" ") : whole;
  const parts = excerpt.split(/<\/?mark>/).map((part, at) => (at % 2 ? element("mark", {}, text(part)) : text(part)));
  return element("p", { className: "passage" }, ...parts);
}

async function hit({ page, results }, pages) {
  const found = await results[0].data();
  // A hit in a long page opens at its section.
  const sections = page.long && results[0].score ? found.sub_results.filter((each) => each.anchor) : [];
  const section = sections.sort((one, other) => other.locations.length - one.locations.length)[0];
  const address = new URL(page.url + (section ? `#${section.anchor.id}` : ""), site);
  const successors = page.successors.map((at) => pages[at]);
  const marks = [...page.marks, ...page.filters.kind.filter((kind) => kind === "record")];
  return element(
    "li",
    { className: page.past ? "hit past" : "hit" },
    element("a", { className: "hit-title", href: address }, section ? `${page.title} > ${section.title}` : page.title),
    passage((section ?? found).excerpt, (section ?? page).title),
    ...successors.map((each) => element("p", { className: "reversal" }, "What holds now is ", element("a", { href: new URL(each.url, site) }, each.title))),
    element(
      "p",
      { className: "meta" },
      ...marks.map((mark) => element("span", { className: "badge" }, mark)),
      page.filters.stale.length && element("span", { className: "badge low" }, "may be out of date"),
      ...page.facts.filter(Boolean).flatMap((fact) => [" ", element("span", {}, fact)]),
    ),
  );
}

function choice(name, label, count, isChosen, values) {
  const link = { href: addressWith(name, values), ariaCurrent: isChosen ? "true" : null };
  return element("li", {}, element("a", link, element("span", {}, label), " ", count && element("span", { className: "count" }, count)));
}

function facet(name, hits, chosen) {
  const counts = new Map();
  for (const value of hits.flatMap(({ page }) => page.filters[name])) counts.set(value, (counts.get(value) ?? 0) + 1);
  if ((name === "kind" || name === "store") && counts.size < 2 && !chosen.length) return [];
  const offered = [...counts.keys()].sort(name === "year" ? (a, b) => b - a : (a, b) => counts.get(b) - counts.get(a));
  const choices = [...new Set([...offered.slice(0, MOST_CHOICES), ...chosen])].map((value) => {
    const isChosen = chosen.includes(value);
    const values = isChosen ? chosen.filter((each) => each !== value) : [...chosen, value];
    return choice(name, LABELS[`${name} ${value}`] ?? value, String(counts.get(value) ?? 0), isChosen, values);
  });
  return choices.length ? [element("h2", { className: "label" }, FILTERS[name]), element("ul", {}, ...choices)] : [];
}

function archiveFacet(isChosen) {
  return [element("h2", { className: "label" }, "Archive"), element("ul", {}, choice("all", "Include archived", "", isChosen, isChosen ? [] : ["1"]))];
}

function pager(page, last) {
  const link = (to, text) => element("a", { className: "button", href: addressWith("page", [to]) }, text);
  const middle = element("span", {}, `Page ${page} of ${last}`);
  return last > 1 ? [page > 1 && link(page - 1, "Previous"), middle, page < last && link(page + 1, "Next")] : [];
}

async function show(isStale) {
  const given = new URL(location).searchParams;
  const page = Math.max(parseInt(given.get("page")) || 1, 1);
  const chosen = (name) => given.getAll(name).filter(Boolean).map((value) => (name === "tag" ? value.toLowerCase().replace(/^#|\/$/g, "") : value));
  const passes = ({ filters, archived }) =>
    (given.has("all") || !archived) && Object.keys(FILTERS).every((name) => chosen(name).every((value) => filters[name].includes(value)));
  const { pages, hits: all } = await search(given.get("q") ?? "");
  const found = all.filter((each) => passes(each.page));
  const hits = await Promise.all(found.slice((page - 1) * HITS_A_PAGE, page * HITS_A_PAGE).map((each) => hit(each, pages)));
  if (isStale()) return;
  const total = found.length;
  const facets = Object.keys(FILTERS).flatMap((name) => facet(name, found, chosen(name)));
  if (pages.some((each) => each.archived)) facets.push(...archiveFacet(given.has("all")));
  document.getElementById("total").textContent = `${total.toLocaleString("en")} ${total === 1 ? "result" : "results"}`;
  document.getElementById("hits").replaceChildren(...hits);
  document.getElementById("facets").replaceChildren(...facets);
  document.getElementById("pager").replaceChildren(...pager(page, Math.ceil(total / HITS_A_PAGE)).filter(Boolean));
}

function showProblem() {
  const isEmpty = "empty" in document.getElementById("found").dataset;
  document.getElementById("total").textContent = isEmpty ? "0 results" : "The search index could not be loaded.";
}

follow((isStale) => show(isStale).catch(showProblem))();
