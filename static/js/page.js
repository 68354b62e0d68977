// Small behaviours that the researcher's pages share.

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // Browsers offer the clipboard on HTTPS and localhost only.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = "Copied";
});

document.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (button?.dataset.busy) {
    button.textContent = button.dataset.busy;
    button.disabled = true;
  }
});

document.addEventListener("change", (event) => {
  if (event.target.matches("form[data-instant] :is(select, [type=checkbox])")) event.target.form.requestSubmit();
});

// A live page that has lost its server must not pass for current.
document.addEventListener("htmx:afterRequest", (event) => {
  document.getElementById("offline").hidden = event.detail.xhr.status >= 200 && event.detail.xhr.status < 300;
});

// A lone change shows at once. While judges save without pause, updating takes only a share of the time,
// so that watching a study does not slow it down.
const SHARE = 0.15;
const BURST_MS = 500;
const LONGEST_REST_MS = 3000;
let restUntil = 0;
let askedAt = 0;
let shownAt = 0;
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.id !== "live") return;
  const resting = performance.now() < Math.min(restUntil - BURST_MS / SHARE, shownAt + LONGEST_REST_MS);
  if (document.hidden || resting) event.preventDefault();
  else askedAt = performance.now();
});
document.addEventListener("htmx:afterSettle", () =>
  // After the frame, so that drawing the charts counts too.
  requestAnimationFrame(() =>
    setTimeout(() => {
      shownAt = performance.now();
      const due = Math.max(restUntil, askedAt) + (shownAt - askedAt) / SHARE;
      restUntil = Math.min(due, shownAt + LONGEST_REST_MS + BURST_MS / SHARE);
    }),
  ),
);

// Replacing the page between press and release would swallow the click. The next poll brings the news.
let pressed = false;
addEventListener("pointerdown", (event) => (pressed = event.button === 0));
for (const name of ["pointerup", "pointercancel", "blur"]) addEventListener(name, () => (pressed = false));
addEventListener("pointermove", (event) => (pressed &&= event.buttons > 0)); // a menu can swallow the release

// Wide tables stay scrolled to where the reader had them.
const scrollers = () => [...document.querySelectorAll("#live .scroll")];
let offsets = [];
document.addEventListener("htmx:beforeSwap", (event) => {
  if (pressed) event.detail.shouldSwap = false;
  offsets = scrollers().map((scroller) => scroller.scrollLeft);
});
document.addEventListener("htmx:afterSettle", () => {
  scrollers().forEach((scroller, index) => (scroller.scrollLeft = offsets[index] ?? 0));
});
