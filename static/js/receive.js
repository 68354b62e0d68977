// Takes a snapshot from the bookmarklet, a file or the clipboard, and asks the server for its preview.
// Any page can open this one, so nothing here saves: only the researcher's press of the button does.

const [form, field, check, progress] = ["handed", "snapshot", "check", "progress"].map((id) => document.getElementById(id));
const sender = new URLSearchParams(location.hash.slice(1)).get("from");

function say(text) {
  progress.textContent = text;
  progress.hidden = !text;
}

function preview(values = {}) {
  check.replaceChildren(); // the last one's query and engine are not this one's
  if (!field.files.length) return;
  say("Reading the results…");
  htmx.ajax("POST", location.pathname, { source: form, values });
}

function hold(text, values) {
  const transfer = new DataTransfer();
  transfer.items.add(new File([text], "snapshot.json"));
  field.files = transfer.files;
  preview(values);
}

function claimedOrigin(text) {
  try {
    return new URL(JSON.parse(text).url).origin;
  } catch {
    return null;
  }
}

// One snapshot only, so that what is saved is what was previewed.
function listen(event) {
  const text = event.data?.evalsiteSnapshot;
  if (event.source !== opener || event.origin !== sender || typeof text !== "string") return;
  removeEventListener("message", listen);
  if (claimedOrigin(text) !== event.origin) return say(`${event.origin} sent results in another site’s name, so they were ignored.`);
  opener.postMessage("evalsite:received", sender);
  if (field.files.length) return;
  document.getElementById("by-file").hidden = true;
  hold(text, { unasked: 1 });
}

if (window.opener && /^https?:\/\/[^/]+$/.test(sender)) {
  addEventListener("message", listen);
  opener.postMessage("evalsite:ready", sender);
}

field.addEventListener("change", () => preview());
document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (text.startsWith('{"format":"evalsite-snapshot"')) hold(text);
});

form.addEventListener("htmx:afterRequest", ({ detail }) => {
  say(detail.successful ? "" : "Evalsite did not answer properly. Try again, or press “Send again” in the search page’s tab.");
  document.getElementById("check-heading")?.focus();
});

// The next search takes the place of the last, or a hundred queries would leave a hundred tabs.
document.getElementById("next-search")?.addEventListener("click", (event) => {
  if (!window.opener || opener.closed || event.ctrlKey || event.metaKey || event.shiftKey) return;
  opener.location = event.currentTarget.href;
  event.preventDefault();
  close();
});
