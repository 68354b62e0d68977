// Getting the snapshot to the study: by a message to its receiving page, or else as a file.

const ANSWER_MS = 20000;

// Whether the receiving page took it. A page's opener policy, or the sign-in page's, cuts the tie to the
// tab, which then looks closed.
function post(tab, origin, text) {
  return new Promise((resolve) => {
    const finish = (taken) => {
      removeEventListener("message", listen);
      clearInterval(watch);
      clearTimeout(limit);
      resolve(taken);
    };
    const listen = (event) => {
      if (event.source !== tab || event.origin !== origin) return;
      if (event.data === "evalsite:ready") tab.postMessage({ evalsiteSnapshot: text }, origin);
      if (event.data === "evalsite:received") finish(true);
    };
    const watch = setInterval(() => tab.closed && finish(false), 200);
    const limit = setTimeout(finish, ANSWER_MS, false);
    addEventListener("message", listen);
  });
}

function download(text, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = name;
  link.click();
}

export function handOver(snapshot, receiver, panel) {
  const text = JSON.stringify(snapshot, (key, value) => value?.toWellFormed?.() ?? value); // a cut can halve an emoji
  const words = `${location.hostname} ${snapshot.query.slice(0, 40)}`.replace(/[^\p{L}\p{N}]+/gu, "-");
  const name = `evalsite-${words}-${Date.now()}.json`.replace(/-+/g, "-");
  let downloaded = false;

  const copy = () => panel.say(panel.copy(text) ? `Copied. Open ${receiver} and paste there.` : "This page does not allow copying.");
  const asFile = (why) => {
    if (!downloaded) download(text, name);
    downloaded = true;
    panel.say(`${why} The results are downloaded as ${name}. In Evalsite, choose that file under Results, From your browser.`);
    panel.offer({ "Send again": send, "Download again": () => download(text, name), "Copy instead": copy });
  };

  async function send() {
    if (self.origin === "null") return asFile("This page may not talk to other tabs.");
    const clicked = navigator.userActivation?.isActive ?? true;
    const tab = window.open(`${receiver}#from=${encodeURIComponent(self.origin)}`);
    if (!tab && clicked) return asFile("Evalsite’s tab was not allowed to open.");
    if (!tab) {
      // Scrolling outlasted the click on the bookmark, and only a click may open a tab.
      panel.say("The page is read.");
      return panel.offer({ "Send to Evalsite": send, "Download as a file": () => asFile("") });
    }
    panel.say("Sending the results to Evalsite…");
    if (!(await post(tab, new URL(receiver).origin, text))) {
      return asFile("Evalsite’s tab could not be reached: this site forbids it, or you are not signed in there.");
    }
    panel.say("Sent. Check the results in Evalsite’s tab, and save them there.");
    panel.offer({ "Send again": send, "Download as a file": () => asFile("") });
  }
  return send();
}
