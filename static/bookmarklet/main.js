// judging/bookmarklet/script.py joins this and all that it imports into one javascript: URL, and drops the
// lines that are comments. So top-level names must differ across the files, and a string must not span lines.
import { handOver } from "./handover.js";
import { Panel } from "./panel.js";
import { takeSnapshot } from "./snapshot.js";

export async function main(study) {
  const panel = new Panel();
  if (location.href.startsWith(new URL(".", study.receiver).href)) {
    panel.say("Drag this button to your bookmarks bar. Then open a search, and click the bookmark there.");
    return panel.offer({});
  }
  panel.say("Reading the page. Stay on this tab.");
  try {
    const snapshot = await takeSnapshot(study, panel);
    if (snapshot) await handOver(snapshot, study.receiver, panel);
  } catch (error) {
    panel.say(`This page could not be read (${error}). Save it with Ctrl+S, and upload it in Evalsite under Results, Saved pages.`);
    panel.offer({});
  }
}
