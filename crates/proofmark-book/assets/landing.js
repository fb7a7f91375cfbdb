// Where a page opens: on the target of its link, or, after Back or a reload, as the reader left it.
"use strict";

proofmarkPage.whenReady("landing", () => {
  const key = `proofmark-left:${location.pathname}`;
  const folds = () => [
    .../** @type {NodeListOf<HTMLDetailsElement>} */ (
      document.querySelectorAll("main details:not(.pm-editor *, .pm-preview *)")
    ),
  ];

  /** Opens the folds that the address points into, and shows its target. */
  function showTarget() {
    const target = proofmarkPage.byHash(location.hash);
    if (!target) return;
    if (target.closest(".pm-fold")) target.querySelector(":scope > details")?.setAttribute("open", "");
    for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
      fold.open = true;
    }
    // A formula comes with the verdict at the top of its box, if the window has room for both.
    const display = target.closest(".pm-display");
    const header = display?.closest(".pm-box")?.querySelector("header");
    const height = display && header && display.getBoundingClientRect().bottom - header.getBoundingClientRect().top;
    (header && height && height < 0.8 * innerHeight ? header : (display ?? target)).scrollIntoView();
  }

  /** @returns {{folds: number, open: number[], scrollY: number} | null} */
  function asLeft() {
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    return visit?.type === "back_forward" || visit?.type === "reload"
      ? JSON.parse(sessionStorage.getItem(key) ?? "null")
      : null;
  }

  let hasMoved = false;
  let land = showTarget;
  const noteMove = () => {
    hasMoved = true;
  };
  for (const type of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    addEventListener(type, noteMove, { once: true, passive: true });
  }
  // Formulas change their size as the fonts arrive, which moves all that stands below them.
  addEventListener("load", async () => {
    await document.fonts.ready;
    proofmarkPage.measure(document);
    if (!hasMoved) land();
    // mdBook places its menu bar on this event, and could otherwise leave it in the middle of the page.
    document.dispatchEvent(new Event("scroll"));
    document.documentElement.classList.add("pm-settled");
  });
  addEventListener("hashchange", showTarget);
  addEventListener("pagehide", () => {
    const open = folds().flatMap((fold, index) => (fold.open ? [index] : []));
    sessionStorage.setItem(key, JSON.stringify({ folds: folds().length, open, scrollY }));
  });

  const left = asLeft();
  if (left) land = () => scrollTo(0, left.scrollY);
  // Under `serve`, an edit may have changed the folds.
  const all = folds();
  for (const index of left?.folds === all.length ? left.open : []) all[index].open = true;
  land();
});
