// One pass down the page. The result is the format that engines/saved/snapshot_format.py checks.
import { rectOf, subtree, tidy } from "./dom.js";
import { survey } from "./grid.js";
import { Markup, sendsMarkup } from "./markup.js";
import { Album } from "./pictures.js";
import { isSearchField, withoutEmail, withoutSecrets } from "./privacy.js";
import { Scroller } from "./scrolling.js";
import { Tiles } from "./tiles.js";

const MOST_TILES = 2000;
const MOST_STEPS = 600;
const LONGEST_ADDRESS = 8000;

const webAddress = (address) => (/^https?:/.test(address) && address.length <= LONGEST_ADDRESS ? address : "");

export async function takeSnapshot({ kind, depth }, panel) {
  const about = aboutPage(); // before scrolling, which can change the address
  const scroller = new Scroller(survey(kind).grids[0]?.tiles[0]?.element);
  const album = new Album();
  const markup = sendsMarkup() ? new Markup(scroller.boxOf) : null;
  const followed = new Map();
  const main = () => [...followed.values()].reduce((best, each) => (each.score > best.score ? each : best), new Tiles());

  const look = () => {
    const { subjects, grids } = survey(kind);
    if (kind === "images") for (const { element } of subjects) album.take(element);
    for (const grid of grids) {
      if (!followed.has(grid.path)) followed.set(grid.path, new Tiles(kind, scroller.boxOf, (element) => markup?.of(element)));
      followed.get(grid.path).update(grid);
    }
    return main().all.filter(({ box }) => box.y < scroller.reached).length;
  };

  // Further than the depth, since an engine's grid also holds boxes that are no results.
  const wanted = depth * (markup ? 1.2 : 1) + 8;
  let ended = "limit";
  try {
    scroller.toTop();
    for (let step = 0; step < MOST_STEPS && ended === "limit"; step++) {
      await scroller.settle();
      if (panel.closed) return null;
      const seen = look();
      panel.say(`Reading the page: ${Math.min(seen, depth)} of ${depth} results. Stay on this tab.`);
      if (seen >= wanted) ended = "depth";
      else if (!scroller.down() && (seen >= depth || !(await scroller.grows()))) ended = "end";
    }
    await album.finish();
    look();
    return panel.closed ? null : { ...about, kind, depth, ended, ...contents(main().all, album, markup) };
  } finally {
    scroller.restore();
  }
}

function aboutPage() {
  const fields = subtree(document.documentElement).filter((each) => isSearchField(each) && rectOf(each));
  return {
    format: "evalsite-snapshot",
    version: 1,
    url: webAddress(withoutEmail(withoutSecrets(location.href))),
    title: withoutEmail(tidy(document.title)).slice(0, 500),
    query: withoutEmail(fields.map((field) => tidy(field.value)).find(Boolean) ?? "").slice(0, 1000),
    captured_at: new Date().toISOString(),
    window: [innerWidth, innerHeight],
    language: navigator.language,
  };
}

function contents(all, album, markup) {
  const tiles = all.sort((a, b) => a.box.y - b.box.y).slice(0, MOST_TILES);
  const holder = tiles.findLast(({ parent }) => parent.isConnected)?.parent ?? document.body;
  const html = markup?.ofPage(all.filter(({ gone }) => gone)) ?? "";
  const numbers = markup?.shown ?? new Map();
  for (const { shown } of tiles) if (!numbers.has(shown)) numbers.set(shown, numbers.size);
  return {
    right_to_left: getComputedStyle(holder).direction === "rtl",
    tiles: tiles.map(({ box, link, title, text, address, shown }) => ({
      box: Object.values(box).map(Math.round),
      link: webAddress(link),
      image: webAddress(address),
      picture: numbers.get(shown),
      title,
      text,
    })),
    pictures: [...numbers.keys()].map((shown) => ({ address: webAddress(shown), pixels: album.pixels.get(shown) ?? "" })),
    html,
  };
}
