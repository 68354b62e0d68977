// Finding the page's main grid. Elements whose parents are alike form a group, which joins up the rows
// or columns of one grid. The main one is the group with the most to show, one subject to a member.
import { ancestry, childrenOf, covers, parentOf, rectOf } from "./dom.js";
import { ICON, isPicture } from "./pictures.js";

const FURNITURE = "nav, aside, dialog, header, footer, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=dialog]";
const ASIDE_NAME = /footer|header|navbar|menu|sidebar|related|recommend|recent|suggest|promo|banner/i;
const CAROUSEL_NAME = /carousel|slider|slideshow|swiper|slick|splide|marquee/i;
export const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading]";
const LARGEST = 300; // px; beyond this a banner would outweigh results

const numbers = new WeakMap();
let numbered = 0;
const numberOf = (element) => numbers.get(element) ?? numbers.set(element, ++numbered).get(element);

const namesOf = (element) => ["id", "class", "aria-roledescription"].map((name) => element.getAttribute(name)).join(" ");
const kindOf = (element) => element.localName + "." + (element.classList[0] ?? "").replace(/\d+|odd|even|first|last/g, "");
const middle = (values) => values.sort((a, b) => a - b)[values.length >> 1];

// A subject is what a result has one of: a picture, or among web documents a linked heading.
function subjectOf(element, rect, kind, link) {
  if (kind === "documents") {
    return element.matches(HEADING) && (link || element.querySelector("a[href]")) ? { element, rect, side: 100 } : null;
  }
  if (!isPicture(element, rect)) return null;
  return { element, rect, link, side: Math.max(ICON, Math.min(LARGEST, Math.sqrt(rect.width * rect.height))) };
}

// Not a second picture in the same link, nor one that is hidden or lies on the first, as for hovering.
const doubles = (one, other) => (one.link && one.link === other.link) || (one.rect.width && covers(other.rect, one.rect));

function distinct(subjects) {
  if (subjects.length > 12) return subjects;
  const kept = [];
  for (const each of subjects) if (!kept.some((other) => doubles(each, other))) kept.push(each);
  return kept;
}

function gather(kind) {
  const groups = new Map();
  const subjects = [];
  const visit = (element, path, link, clip) => {
    const rect = rectOf(element);
    if (!rect || element.matches("svg, [data-evalsite-panel]")) return null;
    const style = getComputedStyle(element);
    link = element.matches("a[href]") ? element : link;
    const own = subjectOf(element, rect, kind, link);
    let inside = [];
    if (own) {
      own.clipped = rect.width > 0 && (rect.right <= clip.left + 1 || rect.left >= clip.right - 1);
      own.veiled = own.clipped || style.opacity === "0" || style.visibility !== "visible";
      subjects.push(own);
      inside.push(own);
    }
    const children = childrenOf(element);
    // What stands under another heading is another section, however alike its markup.
    const isTitle = (child) => child.matches(`${HEADING}, header`);
    let here = `${path}/${children.some(isTitle) ? numberOf(element) : kindOf(element) + (ASIDE_NAME.exec(namesOf(element)) ?? "")}`;
    for (const child of children) {
      if (isTitle(child)) here += "+";
      if (!groups.has(here)) groups.set(here, []);
      const group = groups.get(here);
      const member = visit(child, here, link, style.overflowX === "visible" ? clip : rect);
      if (!member) continue;
      group.push(member);
      inside = inside.concat(member.subjects);
    }
    inside.sort((a, b) => a.veiled - b.veiled || b.side - a.side);
    return { element, rect, subjects: distinct(inside.filter((each, index) => !each.veiled || !index)) };
  };
  visit(document.body ?? document.documentElement, "", null, { left: -Infinity, right: Infinity });
  return { groups, subjects };
}

function isCarousel(members, line) {
  if (!members.every(({ rect }) => rect.top < members[0].rect.bottom && rect.bottom > members[0].rect.top)) return false;
  const hidesSome = (element) => getComputedStyle(element).overflowX !== "visible" && element.scrollWidth > element.clientWidth + ICON;
  return line.slice(0, 4).some((element) => !element.matches("html, body") && (hidesSome(element) || CAROUSEL_NAME.test(namesOf(element))));
}

function scoreOf(members) {
  const single = members.filter(({ element, subjects: [first, second] }, at) => {
    if (!first || first.clipped || second?.side > first.side * 0.6 || element.matches(FURNITURE)) return false;
    return !members[at - 1]?.subjects.some((other) => !other.clipped && doubles(first, other));
  });
  if (single.length < 2 && !single[0]?.element.matches("li, article, [role=listitem]")) return 0;
  const line = ancestry(single[0].element).slice(1);
  if (line.some((element) => element.matches(FURNITURE)) || isCarousel(single, line)) return 0;
  const sides = single.map(({ subjects }) => subjects[0].side).sort((a, b) => b - a);
  // Badges and swatches beside each picture must not make the inside of the tiles outweigh the tiles.
  const counted = sides.filter((side) => side >= sides[sides.length >> 3] / 2);
  const total = counted.reduce((sum, side) => sum + side, 0) * Math.min(counted.length, 4);
  return line.some((element) => !element.matches("html, body") && ASIDE_NAME.test(namesOf(element))) ? total / 8 : total;
}

// A member without a picture is a tile if it is like the others: its picture may never have come.
function tilesOf(members) {
  const full = members.filter(({ subjects }) => subjects.length);
  const kinds = new Map();
  for (const { element } of full) kinds.set(kindOf(element), (kinds.get(kindOf(element)) ?? 0) + 1);
  const width = middle(full.map(({ rect }) => rect.width));
  const tiles = members.filter(({ element, rect, subjects }) => {
    if (element.matches(FURNITURE) || getComputedStyle(element).visibility !== "visible") return false;
    const alike = kinds.get(kindOf(element)) ?? 0;
    if (!subjects.length) return alike > 0 && rect.width <= width * 2.5;
    const banner = () => rect.width > rect.height * 3 || !full.some((other) => other.element !== element && parentOf(other.element) === parentOf(element));
    return alike > full.length / 2 || rect.width <= width * 2.5 || !banner();
  });
  // Where a tile's picture failed, the swatch or badge beside it must not stand in for it.
  const least = full.some(({ subjects }) => subjects[1]) ? middle(full.map(({ subjects }) => subjects[0].side)) * 0.4 : 0;
  return tiles.map((tile) => ({ ...tile, subjects: tile.subjects.filter(({ side }) => side >= least) }));
}

// The best few grids, best first. Tiles beat what is inside them, which lacks their links and titles.
export function survey(kind) {
  const { groups, subjects } = gather(kind);
  const scored = [...groups].map(([path, members]) => ({ path, members, score: Math.round(scoreOf(members)) }));
  const found = scored.filter(({ score }) => score);
  const isInside = (inner) => found.some((outer) => inner.path.startsWith(`${outer.path}/`) && outer.score > inner.score * 0.7);
  const best = found.filter((each) => !isInside(each)).sort((a, b) => b.score - a.score);
  return { subjects, grids: best.slice(0, 3).map(({ path, members, score }) => ({ path, score, tiles: tilesOf(members) })) };
}
