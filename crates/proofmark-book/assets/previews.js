// Shows the target of a reference in place: under the pointer, on focus, or at a first tap.
"use strict";

(() => {
  const { PREVIEW_FRAME, byHash, measure } = proofmarkPage;

  /**
   * The formula, box, note or figure that has this anchor, without what is folded.
   * @param {string} hash
   */
  function excerpt(hash) {
    const whole = byHash(hash)?.closest(".pm-display, .pm-box, .pm-note, .pm-figure");
    if (!whole) return "";
    const copy = /** @type {Element} */ (whole.cloneNode(true));
    for (const fold of copy.querySelectorAll(".pm-quiet > details")) fold.replaceWith(...[...fold.children].slice(1));
    copy.classList.remove("pm-quiet");
    for (const part of copy.querySelectorAll(".pm-more, .pm-editor, form")) part.remove();
    // The excerpt is shown on another page, so its links need their whole address.
    for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (copy.querySelectorAll("a[href]"))) {
      link.setAttribute("href", link.href);
    }
    for (const part of [copy, ...copy.querySelectorAll("[id]:not(svg *)")]) part.removeAttribute("id");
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

    /**
     * @param {HTMLAnchorElement} link
     * @param {boolean} tapped
     */
    async function show(link, tapped = false) {
      hide();
      current = link;
      const html = await excerptFrom(new URL(link.href));
      if (current !== link) return;
      if (!html) return tapped && location.assign(link.href);
      panel.innerHTML = html;
      const way = { className: "pm-go", href: link.href, textContent: "This is a preview. Tap here to go there →" };
      if (tapped) panel.prepend(Object.assign(document.createElement("a"), way));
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
      if (!(event.target instanceof Element)) return;
      const link = event.target.closest("a[href]");
      const isTap = event instanceof PointerEvent && event.pointerType === "touch";
      if (panel.contains(event.target)) {
        // A link must stay in the page until it has been followed.
        if (link) timer = window.setTimeout(hide);
      } else if (isTap && link instanceof HTMLAnchorElement && link.matches(".pm-ref") && link !== current) {
        event.preventDefault();
        show(link, true);
      } else {
        hide();
      }
    });
  }

  if (window.name === PREVIEW_FRAME) {
    addEventListener("message", (event) => event.source === parent && event.ports[0].postMessage(excerpt(event.data)));
  }
  proofmarkPage.whenReady("previews", offerPreviews);
})();
