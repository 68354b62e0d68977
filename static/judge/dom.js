export const byId = (id) => document.getElementById(id);

export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

// Writing the same text again would make a screen reader repeat it.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function announce(text) {
  byId("announcer").textContent = text;
}
