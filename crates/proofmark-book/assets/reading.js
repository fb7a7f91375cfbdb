// What every page does: fits wide formulas and tables, serves the keyboard, prints, and widens the search.
"use strict";

proofmarkPage.whenReady("reading", () => {
  const { button, measure } = proofmarkPage;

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
    const skip = button("Skip to the text", () => {
      main.tabIndex = -1;
      main.focus({ preventScroll: true });
      main.addEventListener("blur", () => main.removeAttribute("tabindex"), { once: true });
    });
    skip.classList.add("pm-skip");
    document.body.prepend(skip);

    // mdBook's switch for the table of contents is a label, which no key reaches.
    const contents = document.getElementById("mdbook-sidebar-toggle");
    Object.assign(contents ?? {}, { tabIndex: 0, role: "button" });
    contents?.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      contents.click();
    });

    // mdBook turns the page on an arrow key, which a formula in focus needs for scrolling, and nobody means in an editor.
    main.addEventListener("keydown", (event) => {
      const { target } = event;
      if (!(target instanceof Element && event.key.startsWith("Arrow"))) return;
      if (target.scrollWidth > target.clientWidth || target.closest(".pm-editor, .pm-box:has(.pm-editor)")) {
        event.stopPropagation();
      }
    });
  }

  /** The errata print by themselves. Elsewhere mdBook's button leads to a page that holds the whole book. */
  function offerHandout() {
    const errata = document.querySelector(".pm-errata");
    if (!errata || location.pathname.endsWith("/print.html")) return;
    errata.before(button("Print the errata", () => print()));
    const wholeBook = /** @type {HTMLElement | null} */ (
      document.querySelector('.right-buttons a[href$="print.html"]')
    );
    Object.assign(wholeBook ?? {}, { title: "Print the errata", ariaLabel: "Print the errata" });
    wholeBook?.addEventListener("click", (event) => {
      event.preventDefault();
      print();
    });
  }

  /** A search for "Grönwall" also finds "Gronwall". */
  function searchWithoutAccents() {
    /** @typedef {{search(query: string, options: object): {ref: string}[]}} Index */
    const index = /** @type {{elasticlunr?: {Index: {prototype: Index}}}} */ (window).elasticlunr?.Index.prototype;
    if (!index) return;
    const { search } = index;
    index.search = function (query, options) {
      const spellings = new Set([query, query.normalize("NFD").replace(/\p{Mark}/gu, "")]);
      const results = [...spellings].flatMap((spelling) => search.call(this, spelling, options));
      return [...new Map(results.map((result) => [result.ref, result])).values()];
    };
  }

  for (const type of ["toggle", "proofmark-typeset"]) {
    document.addEventListener(type, (event) => event.target instanceof Element && measure(event.target), true);
  }
  addEventListener("beforeprint", () => {
    for (const proof of document.querySelectorAll("details.pm-printed")) proof.setAttribute("open", "");
    measure(document);
  });
  stackTables();
  serveKeyboard();
  offerHandout();
  searchWithoutAccents();
});
