// "Try it" under each claim, and the playground: edit the source, switch hypotheses off, and see the verdict.
"use strict";

proofmarkPage.whenReady("editor", () => {
  const { button } = proofmarkPage;
  const EDITOR = `
    <textarea aria-label="Source of the claim" spellcheck="false" autocapitalize="off" autocomplete="off"></textarea>
    <div class="pm-toolbar"><span role="status"></span></div>
    <fieldset hidden><legend class="pm-label">Hypotheses: switch one off</legend><div></div></fieldset>
    <div class="pm-answer"></div>`;
  /** In milliseconds: from a key to the check, and from a failing verdict to the search for a hint. */
  const [TYPING_PAUSE, HINT_PAUSE] = [80, 300];

  /**
   * @param {string} claim The claim of the book that the text replaces; empty in the playground.
   * @param {ProofmarkDraft} draft
   * @param {() => void} changed Hears of each change of the text or the switches.
   */
  function makeEditor(claim, draft, changed = () => {}) {
    const root = Object.assign(document.createElement("div"), { className: "pm-editor", innerHTML: EDITOR });
    /** @type {(selector: string) => HTMLElement} */
    const part = (selector) => /** @type {HTMLElement} */ (root.querySelector(selector));
    const source = /** @type {HTMLTextAreaElement} */ (part("textarea"));
    const [status, switches, answer] = [part("[role=status]"), part("fieldset > div"), part(".pm-answer")];
    /** @type {string | null} The book's own text, once it is known. */
    let original = null;
    let shown = "";
    let revision = 0;
    let timer = 0;

    const retry = button("Try again", () => (original === null ? load() : check()));
    const undo = button("Bring back my text", () => {
      // The texts go round, so that none is lost by looking at another.
      const [text, ...others] = draft.earlier;
      draft.earlier = draft.text ? [...others, draft.text] : others;
      show(text, []);
      source.focus();
    });
    const reset = button("Reset", () => original !== null && replace(original, []));
    retry.hidden = undo.hidden = true;
    part(".pm-toolbar").append(retry, undo, reset);

    /** @param {number[]} off */
    function keep(off) {
      Object.assign(draft, { text: source.value === original ? null : source.value, off });
      draft.save();
      undo.hidden = !draft.earlier.length;
    }

    /** Until the answer comes, the verdict on show is not this text's. */
    function outdate() {
      clearTimeout(timer);
      revision += 1;
      root.ariaBusy = "true";
      status.textContent = "Checking…";
      source.rows = Math.min(22, source.value.split("\n").length + 1);
    }

    /** @param {string} words */
    function report(words, failed = false) {
      root.ariaBusy = "false";
      status.textContent = words;
      retry.hidden = !failed;
    }

    /** @param {boolean} advice Whether to look for a hint too. That is slow, so it follows the verdict. */
    async function check(advice = false) {
      if (!advice) outdate();
      const asked = revision;
      const { page } = proofmarkEngine;
      const request = { ask: "check", claim: claim || null, text: source.value, off: draft.off, advice, page };
      const reply = await proofmarkEngine.ask(root, request);
      if (!reply || asked !== revision) return;
      if (advice && (reply.error || reply.html === shown)) return;
      if (!advice && reply.passed === false) timer = window.setTimeout(() => check(true), HINT_PAUSE);
      report(reply.error ?? reply.summary, Boolean(reply.error));
      answer.innerHTML = shown = reply.html ?? "";
      answer.dispatchEvent(new Event("proofmark-typeset"));
      /** @type {string[]} */
      const hypotheses = reply.hypotheses ?? [];
      const labels = hypotheses.map(
        (html) => `<label><input type="checkbox" role="switch"><span>${html}</span></label>`,
      );
      // Switches that are the same stay in place, and keep the focus.
      if (switches.dataset.shown !== labels.join("")) switches.innerHTML = switches.dataset.shown = labels.join("");
      for (const [index, box] of switches.querySelectorAll("input").entries()) box.checked = !draft.off.includes(index);
      part("fieldset").hidden = !labels.length;
    }

    /** @type {(text: string, off: number[]) => void} */
    function show(text, off) {
      source.value = text;
      keep(off);
      changed();
      check();
    }

    /** @type {(text: string, off: number[]) => void} Shows another text, and sets the reader's own aside. */
    function replace(text, off) {
      draft.setAside(draft.text);
      show(text, off);
    }

    /** @param {string} text The book's own. */
    function begin(text) {
      original = text;
      source.readOnly = false;
      source.value = draft.text ?? text;
      keep(draft.off);
      check();
    }

    async function load() {
      Object.assign(source, { value: draft.text ?? "", readOnly: true });
      outdate();
      status.textContent = "Loading the checker…";
      const reply = await proofmarkEngine.ask(root, { ask: "source", claim });
      if (reply?.error) report(reply.error, true);
      else if (reply) begin(reply.text);
    }

    // An edit may add or remove hypotheses, so all are switched on again.
    source.addEventListener("input", () => {
      keep([]);
      changed();
      outdate();
      timer = window.setTimeout(check, TYPING_PAUSE);
    });
    switches.addEventListener("change", () => {
      keep([...switches.querySelectorAll("input")].flatMap((box, index) => (box.checked ? [] : [index])));
      changed();
      check();
    });
    return { root, source, status, begin, load, replace };
  }

  /** @param {HTMLElement} box */
  function offerTryIt(box) {
    const claim = box.dataset.claim ?? "";
    const draft = new ProofmarkDraft(claim);
    /** @type {ReturnType<typeof makeEditor> | undefined} */
    let editor;
    /** @param {boolean} isOpen */
    function setOpen(isOpen) {
      draft.isOpen = isOpen;
      toggle.ariaExpanded = String(isOpen);
      toggle.textContent = !isOpen && draft.text !== null ? "Try it (edited)" : "Try it";
      if (!isOpen) return editor?.root.remove();
      if (!editor) {
        editor = makeEditor(claim, draft);
        editor.load();
      }
      box.append(editor.root);
    }
    const toggle = button("Try it", () => {
      setOpen(!draft.isOpen);
      draft.save();
      editor?.source.focus({ preventScroll: true });
    });
    box.querySelector(":scope > .pm-more")?.append(toggle);
    setOpen(draft.isOpen && (draft.text !== null || draft.off.length > 0));
  }

  /**
   * Its address holds its state: `#claim=TEXT&off=0,2`.
   * @param {Element} place
   */
  function openPlayground(place) {
    const draft = new ProofmarkDraft("");
    const editor = makeEditor("", draft, writeLink);
    function writeLink() {
      const state = new URLSearchParams({ claim: editor.source.value });
      if (draft.off.length) state.set("off", draft.off.join());
      history.replaceState(null, "", `#${state}`);
    }
    function followLink() {
      const state = new URLSearchParams(location.hash.slice(1));
      const text = state.get("claim");
      if (text !== null) editor.replace(text, (state.get("off")?.match(/\d{1,4}/g) ?? []).map(Number));
    }
    const share = button("Copy link", async () => {
      writeLink();
      try {
        await navigator.clipboard.writeText(location.href);
        editor.status.textContent = "The link is copied.";
      } catch {
        editor.status.textContent = "The link is in the address bar.";
      }
    });
    editor.status.after(share);
    editor.begin(place.querySelector("pre")?.textContent ?? "");
    place.replaceChildren(editor.root);
    followLink();
    addEventListener("hashchange", followLink);
  }

  if (proofmarkEngine.page === "print.html") return;
  for (const box of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".pm-box[data-claim]"))) {
    offerTryIt(box);
  }
  for (const place of document.querySelectorAll(".pm-playground")) openPlayground(place);
});
