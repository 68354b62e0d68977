export const byId = (id) => document.getElementById(id);

// Imported, since a mere clone would load no picture until it is on the page.
export const fromTemplate = (id) => document.importNode(byId(id).content.firstElementChild, true);

// Writing the same text again would make a screen reader repeat it.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const picture = (src, alt = "") => Object.assign(new Image(), { alt, src });

// A template's copy, with text for the parts that the selectors name.
export function filled(id, texts) {
  const copy = fromTemplate(id);
  for (const [selector, text] of Object.entries(texts)) copy.querySelector(selector).textContent = text;
  return copy;
}

export function announce(text) {
  byId("announcer").textContent = text;
}

// Messages behind a modal dialog can be neither seen nor heard, so they move into it.
export function placeMessages(parent) {
  byId("toast").replaceChildren();
  parent.append(byId("toast"), byId("announcer"));
}

// Also shown for a moment, to say why an action did less than was asked.
export function explain(text) {
  announce(text);
  byId("toast").replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
}
