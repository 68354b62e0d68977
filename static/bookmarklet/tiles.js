// What each tile of a grid says, remembered after a virtualised list has dropped or reused its element.
import { absolute, ancestry, covers, inView, parentOf, subtree, textOf, tidy } from "./dom.js";
import { HEADING } from "./grid.js";
import { sourceOf } from "./pictures.js";
import { withoutEmail, withoutSecrets } from "./privacy.js";

const isLink = (element) => element.matches("a[href]:not([href^='#'])") && /^https?:/.test(absolute(element.getAttribute("href")));

function describe({ element, subjects }, kind) {
  const inside = subtree(element);
  const subject = subjects[0]?.element ?? inside.find((each) => each.localName === "img" && !sourceOf(each).shown);
  const heading = inside.find((each) => each.matches(`${HEADING}, figcaption`));
  const near = [subject, heading].filter(Boolean).flatMap((each) => [...ancestry(each), ...subtree(each)]);
  const link = [...near, ...inside].find(isLink);
  const named = inside.find((each) => each.matches("[itemprop=name], [class*=title i], [class*=name i]"));
  const label = (each) => each?.getAttribute("alt") || each?.getAttribute("title") || each?.getAttribute("aria-label");
  const text = tidy(textOf(element));
  const titles = [heading && textOf(heading), named && named !== element && textOf(named), label(subject), label(link), link && textOf(link), text];
  const title = titles.map((each) => tidy(each || "")).find(Boolean) ?? "";
  return {
    link: link ? withoutEmail(withoutSecrets(absolute(link.getAttribute("href")))) : "",
    title: withoutEmail(title).slice(0, 500),
    text: kind === "documents" ? withoutEmail(tidy(text.replace(title, ""))).slice(0, 1000) : "",
    ...(subject && kind === "images" ? sourceOf(subject) : { address: "", shown: "" }),
  };
}

const identity = (tile) => tile.link + tile.title || tile.address;

export class Tiles {
  all = [];
  score = 0;

  constructor(kind, boxOf, copyOf) {
    Object.assign(this, { kind, boxOf, copyOf });
  }

  update({ tiles, score }) {
    this.score = Math.max(this.score, score);
    const before = new Map(this.all.filter((tile) => !tile.gone).map((tile) => [tile.element, tile]));
    const present = [];
    for (const member of tiles) {
      const { element } = member;
      const now = { ...describe(member, this.kind), box: this.boxOf(member.rect), element, parent: parentOf(element) };
      if (!identity(now)) continue;
      const earlier = before.get(element);
      const same = earlier && (identity(earlier) === identity(now) || covers(now.box, earlier.box));
      if (same) before.delete(element);
      // Some pages unload a picture once it has scrolled away.
      if (same && !now.shown && (earlier.shown || !now.address)) Object.assign(now, { address: earlier.address, shown: earlier.shown });
      now.copy = inView(element) || !same ? this.copyOf(element) : earlier.copy;
      present.push(now);
    }
    for (const tile of before.values()) tile.gone = true;
    const gone = this.all.filter((tile) => tile.gone && !present.some(({ box }) => covers(box, tile.box)));
    this.all = [...gone, ...present];
  }
}
