// The bookmarklet's own messages. No markup is parsed and no style sheet is added, so no policy forbids it.

function make(name, style, parent) {
  const element = document.createElement(name);
  element.style.cssText = style;
  parent.append(element);
  return element;
}

export class Panel {
  constructor() {
    document.querySelector("[data-evalsite-panel]")?.remove(); // which also stops its run
    this.host = make("div", "all: initial !important", document.documentElement);
    this.host.dataset.evalsitePanel = "";
    this.box = make(
      "section",
      "position: fixed; z-index: 2147483647; top: 12px; right: 12px; width: min(360px, 80vw); padding: 14px 16px; direction: ltr;" +
        "border: 2px solid #2f55c4; border-radius: 8px; background: #fff; color: #1c1d21; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere",
      this.host.attachShadow({ mode: "open" }),
    );
    this.box.ariaLabel = make("b", "", this.box).textContent = "Evalsite";
    this.message = make("p", "margin: 4px 0 10px", this.box);
    this.message.setAttribute("role", "status");
    this.buttons = make("div", "display: flex; flex-wrap: wrap; gap: 8px", this.box);
    this.offer({}, "Cancel");
  }

  get closed() {
    return !this.host.isConnected;
  }

  say(text) {
    this.message.textContent = text;
  }

  offer(actions, closing = "Close") {
    this.buttons.replaceChildren();
    for (const [label, action] of Object.entries({ ...actions, [closing]: () => this.host.remove() })) {
      const button = make("button", "padding: 5px 12px; border: 1px solid #8c8c88; border-radius: 6px; background: #eaeffc; color: inherit; font: inherit; cursor: pointer", this.buttons);
      button.textContent = label;
      button.addEventListener("click", action);
    }
    this.buttons.firstChild.focus({ preventScroll: true });
  }

  copy(text) {
    const field = make("textarea", "position: fixed; opacity: 0", this.box);
    field.value = text;
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    return copied;
  }
}
