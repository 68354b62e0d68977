// Which elements are pictures, where they come from, and their pixels.
import { absolute, inView, parentOf, pause } from "./dom.js";

export const ICON = 40; // px; anything smaller is no result
const THUMBNAIL = 320;
const MOST_PIXELS = 25e6; // characters of data: URLs in all
const LAZY = ["data-src", "data-lazy-src", "data-original", "data-lazy", "data-bg", "data-background-image"];

const bareAddress = (value) => value?.match(/url\(\s*(["']?)(.*?)\1\s*\)/)?.[2];

function lazyAddress(element) {
  const value = LAZY.map((name) => element.getAttribute(name)).find((each) => /[./]/.test(each ?? ""));
  return absolute(bareAddress(value) ?? value);
}

function backgroundOf(element) {
  const { backgroundImage } = getComputedStyle(element);
  return backgroundImage.match(/url\("((?:[^"\\]|\\.)*)"\)/)?.[1].replace(/\\(.)/g, "$1") ?? "";
}

// Largest first. An address may hold commas, so the list cannot be split at them.
function candidatesOf(image) {
  const sources = image.parentElement?.localName === "picture" ? [...image.parentElement.querySelectorAll("source")] : [];
  const fitting = sources.filter((source) => !source.media || matchMedia(source.media).matches);
  const lists = [...fitting, image].map((each) => each.getAttribute("data-srcset") || each.getAttribute("srcset") || "");
  const parsed = lists.map((list) =>
    [...list.matchAll(/([^\s,]\S*?)(?:,+(?=\s|$)|\s+([\d.]+)[wx]|\s*$|\s+,)/g)]
      .sort((a, b) => (b[2] ?? 1) - (a[2] ?? 1))
      .map((found) => absolute(found[1])),
  );
  return parsed.find((list) => list.includes(image.currentSrc)) ?? parsed.find((list) => list.length) ?? [];
}

// `shown` is the address of what is drawn, and is empty while that is only a placeholder.
export function sourceOf(element) {
  const lazy = lazyAddress(element);
  if (element.localName !== "img") {
    const drawn = element.localName === "video" ? element.poster : backgroundOf(element);
    return { address: lazy || drawn, shown: lazy && lazy !== drawn ? "" : drawn };
  }
  const [candidates, current] = [candidatesOf(element), element.currentSrc || element.src];
  const awaited = [...candidates, lazy].filter(Boolean);
  const blank = element.naturalWidth > 0 && element.naturalWidth < 3;
  const embedded = /^(data:image\/(jpeg|png|webp)|blob:)/.test(current) && element.naturalWidth >= ICON;
  const placeholder = blank || (awaited.length > 0 && !awaited.includes(current) && !embedded);
  return {
    address: awaited[0] ?? (blank ? "" : current),
    shown: element.naturalWidth && !placeholder ? current : "",
  };
}

export function isPicture(element, rect) {
  const small = (each) => each.width < ICON || each.height < ICON / 2;
  if (element.localName !== "img") {
    if (small(rect) || element.matches("html, body, iframe")) return false;
    const behind = () => [...element.querySelectorAll("img")].some((image) => !image.width || image.width >= ICON);
    return Boolean(sourceOf(element).address) && !behind();
  }
  if (!small(rect)) return true;
  // One that failed, or is still to come, may have no size at all.
  const declared = Number(element.getAttribute("width")) || parentOf(element).clientWidth || ICON;
  return declared >= ICON && !sourceOf(element).shown;
}

function drawn(image) {
  const scale = Math.min(1, THUMBNAIL / Math.max(image.naturalWidth, image.naturalHeight));
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(image.naturalWidth * scale));
  canvas.height = Math.max(1, Math.round(image.naturalHeight * scale));
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  try {
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL("image/jpeg", 0.85);
  } catch {
    return ""; // it is another site's
  }
}

// Pixels are taken while a picture is on screen, since a virtualised list then throws it away.
export class Album {
  pixels = new Map();
  loading = [];
  size = 0;

  keep(address, pixels) {
    this.size += pixels.length;
    this.pixels.set(address, this.size < MOST_PIXELS ? pixels : "");
  }

  take(element) {
    const { shown } = sourceOf(element);
    if (!shown || this.pixels.has(shown) || !inView(element)) return;
    const asItIs = shown.length < 1e5 && /^data:image\/(jpeg|png|webp);base64,[\w+/=]+$/.test(shown);
    this.keep(shown, asItIs ? shown : element.localName === "img" ? drawn(element) : "");
    if (this.pixels.get(shown)) return;
    // The host may give the pixels to a request that asks for them and carries no cookies.
    const copy = new Image();
    copy.crossOrigin = "anonymous";
    this.loading.push(new Promise((resolve) => (copy.onload = copy.onerror = resolve)).then(() => copy.naturalWidth && this.keep(shown, drawn(copy))));
    copy.src = shown;
  }

  finish() {
    return Promise.race([Promise.all(this.loading), pause(4000)]);
  }
}
