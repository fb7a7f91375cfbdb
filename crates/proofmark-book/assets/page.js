// What the scripts of a page share. They are no modules, since a book opened from disk cannot load those.
"use strict";

// biome-ignore lint/correctness/noUnusedVariables: the other scripts use it
var proofmarkPage = {
  /** The name of the hidden frame in which another page is loaded for a preview. */
  PREVIEW_FRAME: "proofmark-preview",

  /**
   * Runs a script's part once the page is there, unless it is only loaded for a preview.
   * @param {string} name The print page holds every chapter, each of which may bring the scripts along.
   * @param {() => void} start
   */
  whenReady(name, start) {
    document.addEventListener("DOMContentLoaded", () => {
      const mark = `data-proofmark-${name}`;
      if (window.name === this.PREVIEW_FRAME || document.documentElement.hasAttribute(mark)) return;
      document.documentElement.toggleAttribute(mark);
      start();
    });
  },

  /** @param {string} hash */
  byHash(hash) {
    try {
      return document.getElementById(decodeURIComponent(hash.slice(1)));
    } catch {
      return null;
    }
  },

  /**
   * @param {string} textContent
   * @param {() => void} onclick
   */
  button(textContent, onclick) {
    const properties = { type: "button", className: "pm-button", textContent, onclick };
    return Object.assign(document.createElement("button"), properties);
  },

  /**
   * Records the natural width of each display, from which the stylesheet sizes it.
   * @param {ParentNode} root
   */
  measure(root) {
    const displays = [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".pm-display"))].filter(
      (display) => !display.closest("details:not([open])"),
    );
    for (const display of displays) display.classList.add("pm-measured");
    const widths = displays.map((display) => {
      const width = display.querySelector(".katex-display")?.getBoundingClientRect().width ?? 0;
      return width / parseFloat(getComputedStyle(display).fontSize);
    });
    displays.forEach((display, index) => {
      display.classList.remove("pm-measured");
      if (widths[index] > 0) display.style.setProperty("--pm-ems", widths[index].toFixed(2));
    });
  },
};
