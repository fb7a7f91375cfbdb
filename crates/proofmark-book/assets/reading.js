// What every page does: fits wide formulas and tables, serves the keyboard, opens the folds that a link points into,
// and previews references.
"use strict";

(() => {
  const PREVIEW_FRAME = "proofmark-preview";

  /**
   * Records the natural width of each display, from which the stylesheet sizes it.
   * @param {ParentNode} root
   */
  function measure(root) {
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
  }

  /** Marks the tables of prose, whose cells a phone sets one below another, and gives each cell its column's name. */
  function stackTables() {
    for (const table of /** @type {NodeListOf<HTMLTableElement>} */ (document.querySelectorAll("main table"))) {
      const [header, ...rows] = [...table.rows].map((row) => [...row.cells]);
      const isCramped = rows.flat().some((cell) => (cell.textContent ?? "").split(" ").length * header.length > 14);
      if (!isCramped || table.matches(".pm-stacked, .pm-table *, :has(th .katex)")) continue;
      table.classList.add("pm-stacked");
      table.classList.toggle("pm-named", header.length > 2);
      for (const cell of rows.flat()) cell.dataset.column = header[cell.cellIndex]?.textContent ?? "";
    }
  }

  function serveKeyboard() {
    const main = document.querySelector("main");
    if (!main) return;
    const skip = Object.assign(document.createElement("button"), {
      className: "pm-button pm-skip",
      textContent: "Skip to the text",
      onclick() {
        main.tabIndex = -1;
        main.focus({ preventScroll: true });
        main.addEventListener("blur", () => main.removeAttribute("tabindex"), { once: true });
      },
    });
    document.body.prepend(skip);

    // mdBook's switch for the table of contents is a label, which no key reaches.
    const contents = document.getElementById("mdbook-sidebar-toggle");
    Object.assign(contents ?? {}, { tabIndex: 0, role: "button" });
    contents?.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      contents.click();
    });

    // mdBook turns the page on an arrow key, which a formula in focus needs for scrolling.
    main.addEventListener("keydown", (event) => {
      const { target } = event;
      const scrolls = target instanceof Element && target.scrollWidth > target.clientWidth;
      if (scrolls && event.key.startsWith("Arrow")) event.stopPropagation();
    });
  }

  /** @param {string} hash */
  function byHash(hash) {
    try {
      return document.getElementById(decodeURIComponent(hash.slice(1)));
    } catch {
      return null;
    }
  }

  function revealTarget() {
    const target = byHash(location.hash);
    if (!target?.closest(".pm-fold")) return;
    target.querySelector(":scope > details")?.setAttribute("open", "");
    for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
      fold.open = true;
    }
    target.scrollIntoView();
  }

  /**
   * The formula, box or note that has this anchor, without what is folded.
   * @param {string} hash
   */
  function excerpt(hash) {
    const whole = byHash(hash)?.closest(".pm-display, .pm-box, .pm-note");
    if (!whole) return "";
    const copy = /** @type {Element} */ (whole.cloneNode(true));
    for (const fold of copy.querySelectorAll(".pm-quiet > details")) fold.replaceWith(...[...fold.children].slice(1));
    copy.classList.remove("pm-quiet");
    for (const part of copy.querySelectorAll(".pm-more, .pm-editor")) part.remove();
    for (const link of copy.querySelectorAll("a")) link.removeAttribute("href");
    for (const part of [copy, ...copy.querySelectorAll("[id]")]) part.removeAttribute("id");
    return copy.outerHTML;
  }

  /** @type {Map<string, Promise<Window>>} */
  const frames = new Map();

  /**
   * Asks another page for an excerpt. A hidden frame can do that for a book opened from disk, where `fetch` cannot.
   * @param {URL} url
   * @returns {Promise<string>}
   */
  async function excerptFrom(url) {
    const page = url.href.split(/[?#]/)[0];
    if (url.pathname === location.pathname) return excerpt(url.hash);
    const loaded =
      frames.get(page) ??
      new Promise((resolve) => {
        const frame = Object.assign(document.createElement("iframe"), { name: PREVIEW_FRAME, hidden: true, src: page });
        frame.onload = () => resolve(/** @type {Window} */ (frame.contentWindow));
        document.body.append(frame);
      });
    frames.set(page, loaded);
    const { port1, port2 } = new MessageChannel();
    (await loaded).postMessage(url.hash, "*", [port2]);
    return new Promise((resolve) => {
      port1.onmessage = (answer) => resolve(answer.data);
    });
  }

  function offerPreviews() {
    const panel = Object.assign(document.createElement("div"), {
      className: "pm-preview",
      id: "pm-preview",
      role: "tooltip",
    });
    /** @type {HTMLAnchorElement | null} */
    let current = null;
    let timer = 0;

    function hide() {
      clearTimeout(timer);
      current?.removeAttribute("aria-describedby");
      current = null;
      panel.remove();
    }

    /** @param {HTMLAnchorElement} link */
    async function show(link) {
      hide();
      current = link;
      const html = await excerptFrom(new URL(link.href));
      if (current !== link || !html) return;
      panel.innerHTML = html;
      document.querySelector("main")?.append(panel);
      link.setAttribute("aria-describedby", panel.id);
      measure(panel);
      const at = link.getBoundingClientRect();
      const left = Math.min(at.left - 60, document.documentElement.clientWidth - panel.offsetWidth - 8);
      const below = at.bottom + 8 + panel.offsetHeight <= innerHeight || at.top < innerHeight / 2;
      // The page's wrapper may be transformed, so the panel's origin is measured and not assumed.
      panel.style.left = panel.style.top = "0";
      const origin = panel.getBoundingClientRect();
      panel.style.left = `${Math.max(8, left) - origin.left}px`;
      panel.style.top = `${(below ? at.bottom + 8 : at.top - 8 - panel.offsetHeight) - origin.top}px`;
    }

    /** @param {Event} event */
    function follow(event) {
      if (!(event.target instanceof Element)) return;
      clearTimeout(timer);
      const link = /** @type {HTMLAnchorElement | null} */ (event.target.closest("a.pm-ref[href]"));
      if (panel.contains(event.target) || (link && link === current)) return;
      timer = window.setTimeout(() => (link ? show(link) : hide()), 250);
    }

    document.addEventListener("mouseover", follow);
    document.addEventListener("focusin", follow);
    document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
    // A finger cannot hover: its first tap previews, and its second follows the link.
    document.addEventListener("click", (event) => {
      const link = event.target instanceof Element && event.target.closest("a.pm-ref[href]");
      if (
        event instanceof PointerEvent &&
        event.pointerType === "touch" &&
        link instanceof HTMLAnchorElement &&
        link !== current
      ) {
        event.preventDefault();
        show(link);
      } else if (!(event.target instanceof Node && panel.contains(event.target))) {
        hide();
      }
    });
  }

  function start() {
    if (window.name === PREVIEW_FRAME) {
      addEventListener(
        "message",
        (event) => event.source === parent && event.ports[0].postMessage(excerpt(event.data)),
      );
      return;
    }
    // The print page holds every chapter, each of which may bring this script.
    if (document.documentElement.dataset.proofmark) return;
    document.documentElement.dataset.proofmark = "ready";

    addEventListener("load", () => document.fonts.ready.then(() => measure(document)));
    for (const type of ["toggle", "proofmark-typeset"]) {
      document.addEventListener(type, (event) => event.target instanceof Element && measure(event.target), true);
    }
    revealTarget();
    addEventListener("hashchange", revealTarget);
    addEventListener("beforeprint", () => {
      for (const proof of document.querySelectorAll("details.pm-printed")) proof.setAttribute("open", "");
      measure(document);
    });
    stackTables();
    serveKeyboard();
    offerPreviews();
  }

  document.addEventListener("DOMContentLoaded", start);
})();
