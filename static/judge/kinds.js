// The code for snippets, pages and changes of question. A page that only ever gets image results does not load it.

export let text = null;

let failures = 0;

// Passes a grid from the server on, once it can be shown.
export async function prepareFor(dealt) {
  const unusual = dealt?.asks === "page-image" || dealt?.items.some(({ kind }) => kind !== "image");
  if (text || !unusual) return dealt;
  try {
    // A browser never tries an address again that failed to import.
    const modules = await Promise.all(["cards", "reader", "asking"].map((name) => import(`./${name}.js?${failures}`)));
    text = Object.assign({}, ...modules);
  } catch (error) {
    failures += 1;
    throw error;
  }
  return dealt;
}
