// Every page, at the width of a phone and of a desktop, in the light theme and the dark one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, PHONE } from "./browser.js";
import { chapters } from "./host.js";

// These functions run in the page, and each gives the faults that it finds.

function inText() {
  const main = /** @type {Element} */ (document.querySelector("main"));
  const ids = [...main.querySelectorAll("[id]")].map((element) => element.id);
  const prose = /** @type {Element} */ (main.cloneNode(true));
  for (const literal of prose.querySelectorAll(".katex, code, pre, textarea")) literal.remove();
  return [
    main.querySelector(".pm-unrendered, .katex-error, [data-pm]") && "a formula is missing",
    prose.textContent?.match(/.{0,20}(\$|\{\{#|\[![A-Z]+\]).{0,20}/)?.[0],
    prose.textContent?.match(/.{0,20}ℝ\^.{0,20}/)?.[0],
    ids.find((id, index) => ids.indexOf(id) !== index),
    [...main.querySelectorAll(".pm-badge")].some(
      (badge) => !/[a-z]/.test(badge.textContent ?? "") || !badge.getAttribute("title"),
    ) && "a mute badge",
  ];
}

function inLayout() {
  const content = /** @type {Element} */ (document.querySelector(".content"));
  const strays = [...content.querySelectorAll(".pm-glued")].filter((glued) => {
    const last = glued.querySelector(".katex-html > :last-child");
    if (!last?.checkVisibility()) return false;
    const sign = new Range();
    sign.selectNode(/** @type {Node} */ (glued.lastChild));
    return Math.abs(sign.getBoundingClientRect().left - last.getBoundingClientRect().right) > 3;
  });
  const scrolls = [...content.querySelectorAll(".pm-display")].filter(
    (display) => innerWidth > 1000 && display.checkVisibility() && display.scrollWidth > display.clientWidth,
  );
  return [
    ...scrolls.map((display) => `${display.querySelector("annotation")?.textContent} does not fit a wide page`),
    content.scrollWidth > content.clientWidth && `${content.scrollWidth} px wide`,
    ...strays.map((glued) => `${glued.querySelector("annotation")?.textContent} is parted from its punctuation`),
  ];
}

function inFigures() {
  return [...document.querySelectorAll(".pm-drawing > svg")].flatMap((svg) => {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")];
    const boxes = texts.map((text) => text.getBoundingClientRect());
    /** How far two boxes reach into each other. A text's box is a little larger than its letters.
     * @type {(a: DOMRect, b: DOMRect) => number} */
    const overlap = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
    return texts.map((text, index) => {
      const box = boxes[index];
      const size =
        (parseFloat(getComputedStyle(text).fontSize) * frame.width) /
        Number(svg.getAttribute("viewBox")?.split(" ")[2]);
      const beyond = Math.max(
        frame.left - box.left,
        box.right - frame.right,
        frame.top - box.top,
        box.bottom - frame.bottom,
      );
      const fault =
        (size < 10.5 && `is ${size.toFixed(1)} px high`) ||
        (beyond > 2 && "is cut off") ||
        (boxes.slice(0, index).some((other) => overlap(box, other) > 2) && "covers another text");
      return fault && `${svg.closest("figure")?.id}: "${text.textContent}" ${fault}`;
    });
  });
}

/** WCAG asks for a contrast of 4.5. */
function inColours() {
  const pixel = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  /** @param {string[]} layers Colours, from the lowest up. */
  function luminance(layers) {
    for (const colour of layers) {
      pixel.fillStyle = colour;
      pixel.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...pixel.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }
  /** @type {(element: Element | null) => string[]} */
  const behind = (element) =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : ["white"];

  /** @type {Map<string, string | false>} */
  const found = new Map();
  for (const element of document.querySelectorAll("main :not(.katex *, svg *)")) {
    const text = [...element.childNodes].find((node) => node instanceof Text && node.data.trim());
    if (!text || !element.checkVisibility()) continue;
    const layers = [...behind(element), getComputedStyle(element).color];
    if (found.has(`${layers}`)) continue;
    const [dark, light] = [luminance(layers), luminance(layers.slice(0, -1))].sort((a, b) => a - b);
    const contrast = (light + 0.05) / (dark + 0.05);
    found.set(`${layers}`, contrast < 4.5 && `"${text.textContent?.slice(0, 30)}" has contrast ${contrast.toFixed(1)}`);
  }
  return [...found.values()];
}

test("every page is typeset, fits, can be read, and has no console error", async (t) => {
  const page = await open(t, "index.html");
  /** @type {string[]} */
  const faults = [];
  /** @type {(place: string, ...searches: (() => unknown[])[]) => Promise<void>} */
  const look = async (place, ...searches) => {
    for (const search of searches) {
      faults.push(...(await page.evaluate(search)).filter(Boolean).map((fault) => `${place}: ${fault}`));
    }
  };
  for (const chapter of await chapters()) {
    await page.setViewportSize({ width: 1280, height: 900 });
    await page.emulateMedia({ colorScheme: "light" });
    await page.goto(chapter);
    await page.evaluate(async () => {
      for (const proof of document.querySelectorAll(".pm-box[data-claim] .pm-printed")) proof.setAttribute("open", "");
      await document.fonts.ready;
    });
    await look(`${chapter}, wide and light`, inText, inLayout, inFigures, inColours);
    await page.setViewportSize(PHONE.viewport);
    await page.emulateMedia({ colorScheme: "dark" });
    await page.locator("html.navy").waitFor();
    await page.evaluate(() => {
      for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
    });
    await look(`${chapter}, narrow and dark`, inLayout, inFigures, inColours);
  }
  assert.deepEqual(faults, []);
});
