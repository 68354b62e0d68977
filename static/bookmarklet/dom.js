// The page as it is drawn: through open shadow roots and their slots.

export function nodesIn(element) {
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  return assigned.length ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

export const childrenOf = (element) => nodesIn(element).filter((node) => node.nodeType === Node.ELEMENT_NODE);

export const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.parentNode?.host;

export function ancestry(element) {
  const line = [];
  for (let each = element; each; each = parentOf(each)) line.push(each);
  return line;
}

export function subtree(element, found = []) {
  found.push(element);
  for (const child of childrenOf(element)) subtree(child, found);
  return found;
}

// Null for what is not drawn. A wrapper with no area of its own, as around floats, spans its children.
export function rectOf(element) {
  const own = element.getBoundingClientRect();
  if (own.width && own.height) return own;
  if (getComputedStyle(element).display === "none") return null;
  const inner = childrenOf(element).map(rectOf).filter((rect) => rect?.width && rect.height);
  if (!inner.length) return element.getClientRects().length ? own : null;
  const edge = (pick, side) => pick(...inner.map((rect) => rect[side]));
  const [left, top] = [edge(Math.min, "left"), edge(Math.min, "top")];
  return new DOMRect(left, top, edge(Math.max, "right") - left, edge(Math.max, "bottom") - top);
}

export function inView(element) {
  const rect = rectOf(element);
  return Boolean(rect) && rect.bottom >= 0 && rect.top <= innerHeight;
}

export const covers = (rect, other) => {
  const [x, y] = [other.x + other.width / 2, other.y + other.height / 2];
  return x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
};

export function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || node.matches("script, style, noscript, button, svg")) return "";
  const { display } = getComputedStyle(node);
  const text = display === "none" ? "" : nodesIn(node).map(textOf).join("");
  return display === "inline" && node.localName !== "br" ? text : ` ${text} `;
}

export const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();

export function absolute(address) {
  try {
    return address?.trim() ? new URL(address.trim(), document.baseURI).href : "";
  } catch {
    return "";
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
