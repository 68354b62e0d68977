// The query's reference pictures: a strip in the header, a column in the viewer, and both enlarged.

import { byId, picture } from "./dom.js";

export class References {
  #references = [];
  #comparing = false;

  show(grid) {
    this.#references = grid?.references ?? [];
    document.body.classList.toggle("has-references", this.#references.length > 0);
    this.#fill("reference-strip", "thumbnail");
    this.#fillColumn();
  }

  enlarge(inViewer) {
    if (!this.#references.length) return;
    if (byId("references").open) return byId("references").close();
    if (inViewer) {
      this.#comparing = !this.#comparing;
      return this.#fillColumn();
    }
    this.#fill("reference-gallery", "image");
    byId("references").showModal();
  }

  #fillColumn() {
    byId("reference-column").ariaPressed = String(this.#comparing);
    this.#fill("reference-column", this.#comparing ? "image" : "thumbnail");
  }

  #fill(id, size) {
    byId(id).replaceChildren(...this.#references.map((sizes, place) => picture(sizes[size], `Reference picture ${place + 1}`)));
  }
}
