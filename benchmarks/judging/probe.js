// Runs in every contender's judging page. `selector` finds the pictures of the grid.
(selector) => {
  const pictures = () => [...document.querySelectorAll(selector)];
  const frame = () => new Promise(requestAnimationFrame);
  const shown = (picture) =>
    picture.complete &&
    picture.naturalWidth > 0 &&
    picture.checkVisibility({ opacityProperty: true, visibilityProperty: true });

  // With the share of each that scrolling has not cut off. Unlike an observer, this answers at once.
  function onScreen() {
    const all = pictures();
    let [top, bottom] = [0, innerHeight];
    for (let parent = all[0]?.parentElement; parent; parent = parent.parentElement) {
      if (!parent.contains(all.at(-1)) || parent.contains(document.body)) continue;
      if (getComputedStyle(parent).overflowY === "visible") continue;
      const box = parent.getBoundingClientRect();
      [top, bottom] = [Math.max(top, box.top), Math.min(bottom, box.bottom)];
    }
    const placed = all.map((picture, position) => {
      const box = picture.getBoundingClientRect();
      const share = (Math.min(bottom, box.bottom) - Math.max(top, box.top)) / box.height;
      return { picture, position, share, x: box.x + box.width / 2, y: box.y + box.height / 2 };
    });
    return placed.filter(({ share }) => share > 0);
  }

  async function loaded(wanted = () => true) {
    for (;;) {
      const visible = onScreen().map(({ picture }) => picture);
      if (visible.length && visible.every((picture) => wanted(picture) && shown(picture))) return visible;
      await frame();
    }
  }

  // A message posted from an animation frame is delivered after that frame's paint.
  async function painted() {
    await frame();
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
  }

  let measurement;

  return {
    count: () => pictures().length,

    // Scrolls this picture to the top, and gives those that are then wholly on screen.
    async show(position) {
      pictures()[position].scrollIntoView({ behavior: "instant" });
      await loaded();
      return onScreen()
        .filter(({ share }) => share > 0.95)
        .map(({ position, x, y }) => ({ position, x, y }));
    },

    arm(key) {
      const old = new Set(pictures().map((picture) => picture.src));
      const pressed = new Promise((resolve) => {
        addEventListener("keydown", (event) => event.key === key && resolve(event.timeStamp), true);
      });
      measurement = pressed.then(async (start) => {
        const visible = await loaded((picture) => !old.has(picture.src));
        await Promise.all(visible.map((picture) => picture.decode()));
        await painted();
        return { milliseconds: performance.now() - start, pictures: visible.length };
      });
    },

    measurement: () => measurement,
    visible: () => onScreen().length,
  };
}
