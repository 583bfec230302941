// Which of the exported pages answer a query, and in what order. Pagefind wants every word, so it is asked for each.

const site = new URL("../", import.meta.url);
const MOST_WORDS = 12;
let opened;

async function open() {
  const pagefind = await import(new URL("pagefind/pagefind.js", site));
  const catalog = await (await fetch(new URL("catalog.json", site))).json();
  const everything = new Map((await pagefind.search(null)).results.map((result) => [result.id, result]));
  const byId = new Map(catalog.pages.map((page) => [page.id, page]));
  return { pagefind, everything, byId, pages: catalog.pages, stopWords: new Set(catalog.stopWords) };
}

function termsOf(query, stopWords) {
  const terms = [...new Set(query.toLowerCase().replaceAll("’", "'").match(/"[^"]+"|[\p{L}\p{N}_]+(?:['.-][\p{L}\p{N}_]+)*/gu))];
  const telling = terms.filter((term) => !stopWords.has(term));
  return (telling.length ? telling : terms).slice(0, MOST_WORDS);
}

// Each hit has its `page` of the catalog, and the `results` of Pagefind that found it, the strongest first.
async function scored(query, { pagefind, byId, stopWords }) {
  const hits = new Map();
  for (const term of termsOf(query, stopWords)) {
    for (const result of (await pagefind.search(term)).results) {
      const page = byId.get(result.id);
      const hit = hits.get(page) ?? { page, score: 0, results: [] };
      hit.score += result.score;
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
  return { pages, everything, hits: query.trim() ? withSuccessors(await scored(query, index), index) : all() };
}
