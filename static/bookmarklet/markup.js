// A search engine's markup, for the server's readers: the one place that knows the layouts.
// Each element gains where it was drawn. What could tell who is signed in is left out.
import { nodesIn, rectOf, subtree } from "./dom.js";
import { ICON, isPicture, sourceOf } from "./pictures.js";
import { SECRET_NAME, isSearchField, withoutEmail, withoutSecrets } from "./privacy.js";

const ENGINE_HOST = /(^|\.)(google|bing|yandex|ya|yahoo)(\.com?)?\.[a-z]{2,3}$/;
const OWN_COPY = /^$|^localhost$|^127\.|^\[::1\]$|\.(test|localhost)$/;
const LEFT_OUT = "style, link, meta, svg, iframe, noscript, template, object, embed, [data-evalsite-panel]";
const ACCOUNT = "[role=banner], #gb, #b_header, header:has(input)";
const NEEDLESS = /^(on|js)|^(style|ping|data-ved|data-evalsite.*)$/;
const EMPTY = /^(area|base|br|col|hr|img|input|source|track|wbr)$/;
const LISTS_PICTURES = /\\?"https?:[^"\s]{1,2000}",\s*\d+,\s*\d+\]/;

export const sendsMarkup = () => ENGINE_HOST.test(location.hostname) || OWN_COPY.test(location.hostname);

const escaped = (text) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function attributesOf(element) {
  const kept = [...element.attributes]
    .filter(({ name }) => /^[\w:-]+$/.test(name) && !NEEDLESS.test(name) && !SECRET_NAME.test(name) && name !== "value")
    .map(({ name, value }) => [name, name === "href" || name === "action" ? withoutSecrets(value) : value]);
  if (isSearchField(element) || element.matches("input[name=tbm], input[name=udm]")) kept.push(["value", element.value]);
  return kept.map(([name, value]) => [name, value.startsWith("data:") ? value : withoutEmail(value)]);
}

export class Markup {
  shown = new Map(); // the number of each picture, by its address

  constructor(boxOf) {
    this.boxOf = boxOf;
  }

  placeOf(element) {
    const rect = rectOf(element);
    if (!rect) return [];
    const marks = [["data-evalsite-box", Object.values(this.boxOf(rect)).map(Math.round).join(" ")]];
    if (isPicture(element, rect)) {
      const shown = rect.width >= ICON ? sourceOf(element).shown : "";
      if (!this.shown.has(shown)) this.shown.set(shown, this.shown.size);
      marks.push(["data-evalsite-picture", String(this.shown.get(shown))]);
    }
    return marks;
  }

  // `dropped` holds, by parent, the markup of tiles that have left the page.
  of(node, dropped = new Map()) {
    if (node.nodeType === Node.TEXT_NODE) return escaped(withoutEmail(node.data));
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(LEFT_OUT)) return "";
    const name = node.localName;
    if (name === "script") {
      return LISTS_PICTURES.test(node.text) ? `<script>${withoutEmail(node.text).replace(/<\/(?=script)/gi, "<\\/")}</script>` : "";
    }
    const marks = [...attributesOf(node), ...this.placeOf(node)];
    const opening = `<${name}${marks.map(([key, value]) => ` ${key}="${escaped(value)}"`).join("")}>`;
    if (EMPTY.test(name)) return opening;
    let inside = node.matches(ACCOUNT) ? subtree(node).filter((each) => each.matches("input, textarea")) : nodesIn(node);
    if (name === "textarea" && !isSearchField(node)) inside = [];
    return `${opening}${dropped.get(node) ?? ""}${inside.map((child) => this.of(child, dropped)).join("")}</${name}>`;
  }

  ofPage(gone) {
    const dropped = new Map();
    for (const tile of gone) {
      const parent = tile.parent.isConnected ? tile.parent : document.body;
      dropped.set(parent, (dropped.get(parent) ?? "") + tile.copy);
    }
    return `<!doctype html>${this.of(document.documentElement, dropped)}`;
  }
}
