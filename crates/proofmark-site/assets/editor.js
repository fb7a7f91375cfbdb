// "Try it" under each claim, and the playground: edit the source, switch hypotheses off, and see the verdict.
"use strict";

(() => {
  const EDITOR = `
    <textarea aria-label="Source of the claim" spellcheck="false" autocapitalize="off" autocomplete="off"></textarea>
    <div class="pm-toolbar">
      <span role="status"></span>
      <button type="button" class="pm-button" data-action="reset">Reset</button>
    </div>
    <fieldset hidden><legend class="pm-label">Hypotheses: switch one off</legend><div></div></fieldset>
    <div class="pm-answer"></div>`;

  /**
   * @param {string} claim The claim of the book that the text replaces; empty in the playground.
   */
  function makeEditor(claim) {
    const root = Object.assign(document.createElement("div"), { className: "pm-editor", innerHTML: EDITOR });
    /** @type {(selector: string) => HTMLElement} */
    const part = (selector) => /** @type {HTMLElement} */ (root.querySelector(selector));
    const source = /** @type {HTMLTextAreaElement} */ (part("textarea"));
    const [status, switches, answer] = [part("[role=status]"), part("fieldset > div"), part(".pm-answer")];
    let original = "";
    let shown = "";
    let edition = 0;
    let timer = 0;

    /** Until the answer comes, the verdict on show is not this text's. */
    function outdate() {
      clearTimeout(timer);
      edition += 1;
      root.ariaBusy = "true";
      status.textContent = "Checking…";
      source.rows = Math.min(22, source.value.split("\n").length + 1);
    }

    /**
     * @param {number[]} off
     * @param {boolean} advice Whether to look for a missing premise. That is slow, so it follows the verdict.
     */
    async function check(off, advice = false) {
      if (!advice) outdate();
      const asked = edition;
      const { page } = proofmarkEngine;
      const request = { ask: "check", claim: claim || null, text: source.value, off, advice, page };
      const reply = await proofmarkEngine.ask(root, request);
      if (!reply || asked !== edition) return;
      if (advice && (reply.error || reply.html === shown)) return;
      if (!advice && reply.passed === false) timer = window.setTimeout(() => check(off, true), 300);
      root.ariaBusy = "false";
      status.textContent = reply.error ?? reply.summary;
      answer.innerHTML = shown = reply.html ?? "";
      answer.dispatchEvent(new Event("proofmark-typeset"));
      /** @type {string[]} */
      const hypotheses = reply.hypotheses ?? [];
      const labels = hypotheses.map(
        (html) => `<label><input type="checkbox" role="switch" checked><span>${html}</span></label>`,
      );
      // Switches that are the same stay in place, and keep the focus.
      if (switches.dataset.shown !== labels.join("")) switches.innerHTML = switches.dataset.shown = labels.join("");
      part("fieldset").hidden = !labels.length;
    }

    /** @param {string} text */
    function setText(text) {
      source.value = text;
      source.dispatchEvent(new Event("input", { bubbles: true }));
      check([]);
    }

    source.addEventListener("input", () => {
      outdate();
      for (const box of switches.querySelectorAll("input")) box.checked = true;
      timer = window.setTimeout(() => check([]), 80);
    });
    switches.addEventListener("change", () => {
      check([...switches.querySelectorAll("input")].flatMap((box, index) => (box.checked ? [] : [index])));
    });
    part("[data-action=reset]").addEventListener("click", () => setText(original));

    /** @param {string} text */
    function begin(text) {
      original = text;
      setText(text);
    }
    return { root, source, status, begin };
  }

  /** @param {HTMLElement} box */
  function offerTryIt(box) {
    const claim = box.dataset.claim ?? "";
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      className: "pm-button",
      textContent: "Try it",
      ariaExpanded: "false",
    });
    /** @type {ReturnType<typeof makeEditor> | undefined} */
    let editor;
    button.addEventListener("click", async () => {
      const opening = button.ariaExpanded === "false";
      button.ariaExpanded = String(opening);
      editor ??= makeEditor(claim);
      if (!opening) return editor.root.remove();
      box.append(editor.root);
      if (!editor.source.value) {
        editor.source.disabled = true;
        editor.status.textContent = "Loading the checker…";
        const reply = await proofmarkEngine.ask(editor.root, { ask: "source", claim });
        editor.source.disabled = false;
        if (reply?.error) editor.status.textContent = reply.error;
        else if (reply) editor.begin(reply.text);
      }
      editor.source.focus({ preventScroll: true });
    });
    box.querySelector(":scope > .pm-more")?.append(button);
  }

  /** @param {Element} place */
  function openPlayground(place) {
    const example = place.querySelector("pre")?.textContent ?? "";
    const editor = makeEditor("");
    const share = Object.assign(document.createElement("button"), {
      type: "button",
      className: "pm-button",
      textContent: "Copy link",
    });
    const shared = () => new URLSearchParams(location.hash.slice(1)).get("claim");
    const remember = () => history.replaceState(null, "", `#${new URLSearchParams({ claim: editor.source.value })}`);
    share.addEventListener("click", async () => {
      remember();
      try {
        await navigator.clipboard.writeText(location.href);
        editor.status.textContent = "The link is copied.";
      } catch {
        editor.status.textContent = "The link is in the address bar.";
      }
    });
    editor.status.after(share);
    place.replaceChildren(editor.root);
    editor.begin(shared() ?? example);
    editor.source.addEventListener("input", remember);
    addEventListener("hashchange", () => editor.begin(shared() ?? editor.source.value));
  }

  document.addEventListener("DOMContentLoaded", () => {
    if (window.name === "proofmark-preview" || proofmarkEngine.page === "print.html") return;
    for (const box of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".pm-box[data-claim]")))
      offerTryIt(box);
    for (const place of document.querySelectorAll(".pm-playground")) openPlayground(place);
  });
})();
