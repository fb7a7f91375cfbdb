// Under `cargo xtask serve`: reloads the page when the book has been built again, and shows what failed.
"use strict";

(() => {
  const built = Number(/** @type {HTMLScriptElement} */ (document.currentScript).dataset.edition);
  const banner = Object.assign(document.createElement("details"), { className: "pm-banner" });

  /** @param {{checking: boolean, failures: string[]}} state */
  function show({ checking, failures }) {
    const count = failures.length === 1 ? "1 failure" : `${failures.length} failures`;
    const words = [failures.length && `✗ ${count}`, checking && "Checking the rest of the book…"].filter(Boolean);
    banner.replaceChildren(
      Object.assign(document.createElement("summary"), { textContent: words.join(" · ") }),
      ...failures.map((textContent) => Object.assign(document.createElement("pre"), { textContent })),
    );
    banner.dataset.tone = failures.length ? "red" : "grey";
    if (words.length) document.body.append(banner);
    else banner.remove();
  }

  async function watch() {
    for (;;) {
      const state = await fetch(`/proofmark/state?${location.pathname}`).then(
        (answer) => answer.json(),
        () => null,
      );
      if (state && state.edition !== built) return location.reload();
      if (state && JSON.stringify(state) !== banner.dataset.state) show(state);
      banner.dataset.state = JSON.stringify(state);
      await new Promise((resume) => setTimeout(resume, state ? 150 : 2000));
    }
  }

  if (window === top) document.addEventListener("DOMContentLoaded", watch);
})();
