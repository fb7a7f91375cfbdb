// Keeps what a reader has typed into "Try it" or the playground, in the browser's own storage.
"use strict";

// biome-ignore lint/correctness/noUnusedVariables: the editor uses it
class ProofmarkDraft {
  /** How many replaced texts can be brought back. */
  static KEPT = 20;

  /** @type {string | null} Null while it is the book's own text. */
  text = null;
  /** @type {number[]} The positions of the hypotheses that are switched off. */
  off = [];
  /** @type {string[]} The texts that Reset, a link or another tab has replaced, the latest first. */
  earlier = [];
  isOpen = false;

  #key;
  /** @type {string | null} */
  #savedText;
  #isUnsaved = false;

  /** @param {string} claim Empty for the playground. */
  constructor(claim) {
    this.#key = `proofmark-draft:${proofmarkEngine.book}:${claim}`;
    Object.assign(this, this.#stored());
    this.#savedText = this.text;
    addEventListener("beforeunload", (event) => this.#isUnsaved && event.preventDefault());
  }

  /** @returns {Partial<ProofmarkDraft>} */
  #stored() {
    try {
      return JSON.parse(localStorage.getItem(this.#key) ?? "{}");
    } catch {
      return {};
    }
  }

  /** @param {string | null | undefined} text */
  setAside(text) {
    if (text) this.earlier = [...new Set([text, ...this.earlier])].slice(0, ProofmarkDraft.KEPT);
  }

  save() {
    // Another tab may have changed the text, or set one aside.
    const { text, earlier = [] } = this.#stored();
    for (const other of earlier.filter((text) => !this.earlier.includes(text)).reverse()) this.setAside(other);
    if (text !== this.#savedText) this.setAside(text);
    this.earlier = this.earlier.filter((text) => text !== this.text);
    const hasWork = this.text !== null || this.off.length > 0 || this.earlier.length > 0;
    try {
      if (hasWork) localStorage.setItem(this.#key, JSON.stringify(this));
      else localStorage.removeItem(this.#key);
      [this.#savedText, this.#isUnsaved] = [this.text, false];
    } catch {
      // The storage is full or switched off, so the browser asks before it leaves the page.
      this.#isUnsaved = hasWork;
    }
  }
}
