// Draws dependency graphs: each result stands below what its proof uses.
"use strict";

(() => {
  /** @typedef {{name: string, link: HTMLAnchorElement, uses: Result[], users: Result[], basic: boolean}} Result */

  /**
   * Reads the graph from the list that a page without scripts shows.
   * @param {Element} list
   */
  function read(list) {
    const links = [.../** @type {NodeListOf<HTMLAnchorElement>} */ (list.querySelectorAll("a.pm-node"))];
    /** @type {Result[]} */
    const results = links.map((link) => {
      return { name: link.dataset.name ?? "", link, uses: [], users: [], basic: "basic" in link.dataset };
    });
    for (const result of results) {
      result.uses = (result.link.dataset.uses?.match(/\d+/g) ?? []).map((index) => results[Number(index)]);
      for (const used of result.uses) used.users.push(result);
    }
    return results;
  }

  /**
   * @param {Result} start
   * @param {"uses" | "users"} direction
   */
  function reach(start, direction) {
    const found = new Set([start]);
    for (const result of found) for (const next of result[direction]) found.add(next);
    return found;
  }

  /**
   * The connected parts, the largest first. All the results that have no edge make one last part.
   * @param {Set<Result>} shown
   */
  function components(shown) {
    const left = new Set(shown);
    const parts = [];
    for (const first of left) {
      const part = new Set([first]);
      for (const result of part) {
        left.delete(result);
        for (const next of [...result.uses, ...result.users]) if (left.has(next)) part.add(next);
      }
      parts.push(part);
    }
    const alone = new Set(parts.filter((part) => part.size === 1).flatMap((part) => [...part]));
    return [...parts.filter((part) => part.size > 1).sort((a, b) => b.size - a.size), alone].filter(
      (part) => part.size,
    );
  }

  /**
   * @param {string} className
   * @param {Element[]} children
   */
  function group(className, children) {
    const element = Object.assign(document.createElement("div"), { className });
    element.append(...children);
    return element;
  }

  /**
   * Puts each result as low as its users allow, and near them.
   * @param {Set<Result>} shown
   */
  function layer(shown) {
    /** @type {Map<Result, number>} */
    const heights = new Map();
    /** @type {(result: Result) => Result[]} */
    const users = (result) => result.users.filter((user) => shown.has(user));
    /** @type {(result: Result) => number} */
    const depth = (result) => {
      const known =
        heights.get(result) ?? Math.max(-1, ...result.uses.filter((used) => shown.has(used)).map(depth)) + 1;
      heights.set(result, known);
      return known;
    };
    const order = [...shown].sort((a, b) => depth(b) - depth(a));
    for (const result of order.filter((result) => users(result).length)) {
      heights.set(result, Math.min(...users(result).map(depth)) - 1);
    }
    const levels = [...new Set(order.map(depth))].sort((a, b) => a - b);
    const layers = levels.map((level) => order.filter((result) => depth(result) === level));

    /** @type {Map<Result, number>} */
    const across = new Map();
    for (const row of [...layers].reverse()) {
      /** @type {(result: Result) => number} */
      const pull = (result) => {
        const places = users(result).map((user) => across.get(user) ?? 0.5);
        return places.length ? places.reduce((a, b) => a + b) / places.length : 0.5;
      };
      row.sort((a, b) => pull(a) - pull(b));
      for (const [index, result] of row.entries()) across.set(result, (index + 0.5) / row.length);
    }
    return layers;
  }

  /**
   * A sentence, with links, on what a result takes on trust.
   * @param {Result} result
   * @returns {(string | HTMLElement)[]}
   */
  function trustOf(result) {
    const grounds = [...reach(result, "uses")].filter((ground) => ground !== result);
    /** @type {(kind: string) => Result[]} */
    const trusted = (kind) => grounds.filter(({ link }) => link.dataset.trusted === kind);
    const cited = trusted("cited").flatMap(({ name, link }, index) => [
      index ? ", " : "",
      Object.assign(document.createElement("a"), { href: link.href, textContent: name }),
    ]);
    const facts = trusted("fact").length;
    const theorems = cited.length ? ["these cited theorems: ", ...cited] : ["no cited theorem"];
    if (!grounds.length) return [`${result.name} uses no other result.`];
    return [`${result.name} takes on trust ${facts} basic fact${facts === 1 ? "" : "s"}, and `, ...theorems, "."];
  }

  /** @param {HTMLElement} graph */
  function activate(graph) {
    const list = /** @type {HTMLElement} */ (graph.querySelector(".pm-layers"));
    const form = /** @type {HTMLFormElement} */ (graph.querySelector("form"));
    const choice = /** @type {HTMLSelectElement} */ (form.querySelector("select"));
    const facts = /** @type {HTMLInputElement} */ (form.querySelector("input"));
    const results = read(list);
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    svg.ariaHidden = "true";
    /** @type {{from: Result, to: Result, path: SVGPathElement}[]} */
    let edges = [];

    function route() {
      const origin = list.getBoundingClientRect();
      const boxes = new Map(results.map((result) => [result, result.link.getBoundingClientRect()]));
      for (const { from, to, path } of edges) {
        const [a, b] = [boxes.get(from) ?? origin, boxes.get(to) ?? origin];
        const [x, y] = [a.left + a.width / 2 - origin.left, a.bottom - origin.top];
        const [u, v] = [b.left + b.width / 2 - origin.left, b.top - origin.top];
        path.setAttribute("d", `M${x} ${y}C${x} ${(y + v) / 2} ${u} ${(y + v) / 2} ${u} ${v}m-3 -5l3 5l3 -5`);
      }
    }

    function draw() {
      const chosen = results.find((result) => result.name === choice.value);
      const all = chosen ? [...reach(chosen, "uses")] : results;
      const shown = new Set(all.filter((result) => facts.checked || !result.basic || result === chosen));
      /** @type {(row: Result[]) => Element} */
      const drawRow = (row) =>
        group(
          "pm-layer",
          row.map((result) => result.link),
        );
      const parts = components(shown).map((part) => group("pm-component", layer(part).map(drawRow)));
      edges = [...shown].flatMap((to) =>
        to.uses
          .filter((from) => shown.has(from))
          .map((from) => {
            return { from, to, path: document.createElementNS("http://www.w3.org/2000/svg", "path") };
          }),
      );
      svg.replaceChildren(...edges.map((edge) => edge.path));
      list.style.setProperty("--pm-edge", edges.length > 80 ? "0.13" : "0.35");
      graph.querySelector(".pm-trusted")?.replaceChildren(...(chosen ? trustOf(chosen) : []));
      list.replaceChildren(svg, ...parts);
      route();
    }

    /** @param {Event} event */
    function trace(event) {
      const at = results.find(({ link }) => event.target instanceof Node && link.contains(event.target));
      const sides = at ? [reach(at, "uses"), reach(at, "users")] : [];
      list.classList.toggle("pm-tracing", Boolean(at));
      for (const result of results)
        result.link.classList.toggle(
          "pm-traced",
          sides.some((side) => side.has(result)),
        );
      for (const { from, to, path } of edges) {
        path.classList.toggle(
          "pm-traced",
          sides.some((side) => side.has(from) && side.has(to)),
        );
      }
    }

    // The choice on the page of the whole graph is in its address, so that Back and a copied link keep it.
    const whole = !choice.value;
    const asked = new URLSearchParams(whole ? location.search : "");
    if (results.some((result) => result.name === asked.get("of"))) choice.value = asked.get("of") ?? "";
    facts.checked = asked.has("library");
    form.hidden = false;
    form.addEventListener("change", () => {
      const query = [choice.value && `of=${encodeURIComponent(choice.value)}`, facts.checked && "library"].filter(
        Boolean,
      );
      if (whole) history.replaceState(null, "", query.length ? `?${query.join("&")}` : location.pathname);
      draw();
    });
    for (const result of results)
      result.link.title = trustOf(result)
        .map((part) => (typeof part === "string" ? part : part.textContent))
        .join("");
    document.addEventListener("mouseover", trace);
    document.addEventListener("focusin", trace);
    new ResizeObserver(route).observe(list);
    document.fonts.ready.then(route);
    draw();
  }

  proofmarkPage.whenReady("graph", () => {
    for (const graph of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".pm-graph")))
      activate(graph);
  });
})();
