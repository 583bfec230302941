// Which of the exported pages answer a query, and in what order. Pagefind wants every word, so it is asked for each.

const site = new URL("../", import.meta.url);
const MOST_WORDS = 12;
let opened;

async function open() {
  const pagefind = await import(new URL("pagefind/pagefind.js", site));
  const catalog = await (await fetch(new URL("catalog.json", site))).json();
  const everything = new Map((await pagefind.search(null)).results.map((result) => [result.id, result]));
  const byId = new Map(catalog.pages.map((page) => [page.id, page]));
  return { pagefind, everything, byId, pages: catalog.pages, stopWords: new Set(catalog.stopWords), lightStems: catalog.lightStems };
}

function termsOf(query, stopWords) {
  const terms = [...new Set(query.toLowerCase().replaceAll("’", "'").match(/"[^"]+"|[\p{L}\p{N}_]+(?:['.-][\p{L}\p{N}_]+)*/gu))];
  const telling = terms.filter((term) => !stopWords.has(term));
  return (telling.length ? telling : terms).slice(0, MOST_WORDS);
}

// For a word that no page has, Pagefind falls back to any start of it, down to one letter.
async function resultsOf(term, pagefind) {
  const { results } = await pagefind.search(term);
  if (!results.length || term.length < 3 || term.startsWith('"')) return results;
  const start = plain(term).slice(0, Math.max(3, Math.ceil(term.length * 0.6)));
  return plain((await results[0].data()).content).includes(start) ? results : [];
}

function plain(text) {
  return text.normalize("NFD").toLowerCase().replace(/[^\p{L}\p{N}\s]/gu, "");
}

// As in the served search, a word that any question may hold counts half.
function shareOf(term, lightStems) {
  const stems = [term, term.replace(/(?:e|s|es|ed|ing)$/, ""), term.replace(/y$/, "i")];
  return stems.some((stem) => lightStems.includes(stem)) ? 0.5 : 1;
}

// Each hit has its `page` of the catalog, and the `results` of Pagefind that found it, the strongest first.
async function scored(query, { pagefind, byId, stopWords, lightStems }) {
  const hits = new Map();
  const terms = termsOf(query, stopWords);
  for (const [at, results] of (await Promise.all(terms.map((term) => resultsOf(term, pagefind)))).entries()) {
    for (const result of results) {
      const page = byId.get(result.id);
      const hit = hits.get(page) ?? { page, score: 0, results: [] };
      hit.score += result.score * shareOf(terms[at], lightStems);
      hit.results.push(result);
      hits.set(page, hit);
    }
  }
  for (const hit of hits.values()) {
    hit.results.sort((one, other) => other.score - one.score);
    // As in the served search, a record yields to guidance that answers as well.
    if (hit.page.filters.kind[0] === "record") hit.score *= 0.6;
  }
  return [...hits.values()].sort((one, other) => other.score - one.score);
}

// What holds now takes the place of a superseded memory, which follows it.
function withSuccessors(hits, { pages, everything }) {
  const found = new Map(hits.map((hit) => [hit.page, hit]));
  const ordered = new Set(hits.flatMap(({ page }) => [...page.successors.map((at) => pages[at]), page]));
  return [...ordered].map((page) => found.get(page) ?? { page, results: [everything.get(page.id)] });
}

export async function search(query) {
  const index = await (opened ??= open());
  const { pages, everything } = index;
  const all = () => pages.map((page) => ({ page, results: [everything.get(page.id)] }));
  return { pages, hits: query.trim() ? withSuccessors(await scored(query, index), index) : all() };
}
