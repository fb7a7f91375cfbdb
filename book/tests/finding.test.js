// The search, and where links land.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, PHONE, settled } from "./browser.js";

/**
 * @param {import("playwright-core").Page} page
 * @param {string} query
 */
async function search(page, query) {
  const bar = page.locator("#mdbook-searchbar");
  // mdBook slides its menu bar out of sight further down a page.
  await page.evaluate(() => scrollTo(0, 0));
  if (!(await bar.isVisible())) await page.locator("#mdbook-search-toggle").click();
  await bar.fill(query);
  await bar.press("End");
  await page.locator("#mdbook-searchresults-header", { hasText: `'${query}'` }).waitFor();
  return page.locator("#mdbook-searchresults li").evaluateAll((results) =>
    results.map((result) => ({
      title: result.querySelector("a")?.textContent ?? "",
      href: result.querySelector("a")?.href ?? "",
      teaser: result.querySelector(".teaser")?.textContent ?? "",
    })),
  );
}

/**
 * Whether the badge of the box or note that the address names is in the window, below the menu bar.
 * @param {import("playwright-core").Page} page
 */
async function showsVerdict(page) {
  await settled(page);
  return page.evaluate(() => {
    const badge = document
      .getElementById(location.hash.slice(1))
      ?.closest(".pm-box, .pm-note")
      ?.querySelector(".pm-badge");
    const place = badge?.getBoundingClientRect();
    const menu = /** @type {HTMLElement} */ (document.getElementById("mdbook-menu-bar"));
    return place && place.top >= menu.offsetHeight && place.bottom <= innerHeight;
  });
}

test("results have short titles, teasers with their formulas, and need no accents to match", async (t) => {
  const page = await open(t, "index.html");
  assert.match((await search(page, "(13)"))[0].href, /#ledger-eq-13$/);
  const results = [...(await search(page, "matters")), ...(await search(page, "(16)"))];
  assert.ok(results.some(({ href }) => href.includes("errata.html")));
  for (const { title } of results) assert.ok(title.split("»").length <= 4, title);
  assert.match(results.find(({ href }) => href.endsWith("#claim-step-displacement"))?.teaser ?? "", /\(16\) mended/);
  assert.match(
    (await search(page, "a-first-claim")).find(({ href }) => href.endsWith("#claim-a-first-claim"))?.teaser ?? "",
    /‖x\+ϵv‖ ≤/,
  );
  assert.ok((await search(page, "Grönwall")).some(({ href }) => href.includes("gronwall")));
});

for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  test(`on a ${device}, a search for a number lands on its verdict`, async (t) => {
    const page = await open(t, "index.html", options);
    for (const number of ["(7)", "(16)", "(17)"]) {
      const [first] = await search(page, number);
      assert.ok(first.title.endsWith(number), first.title);
      await page.goto(first.href);
      assert.ok(await showsVerdict(page), number);
    }
  });

  test(`on a ${device}, every link of the ledger lands on its entry`, async (t) => {
    const page = await open(t, "ledger.html", options);
    const links = page.locator(".pm-ledger td:first-child a");
    const addresses = await links.evaluateAll((all) => all.map((link) => /** @type {HTMLAnchorElement} */ (link).href));
    assert.ok(addresses.length > 80);
    // Each page is loaded at its last entry, which the formulas above it would move the furthest.
    for (const address of addresses.reverse()) {
      await page.goto(address);
      assert.ok(await showsVerdict(page), address);
    }
  });
}

test("an equation comes with its verdict, and a phrase leads to the statement or figure itself", async (t) => {
  const page = await open(t, "lecture-6/discretisation.html#eq-17");
  assert.ok(await showsVerdict(page));
  /** @type {(name: string) => Promise<string | null>} */
  const target = (name) =>
    page.locator("main > p").getByRole("link", { name, exact: true }).first().getAttribute("href");
  await page.goto("next/q-learning.html");
  assert.match((await target("Theorem 1")) ?? "", /#claim-theorem-1$/);
  await page.goto("lecture-6/conclusion.html");
  assert.match((await target("Figure 1")) ?? "", /tracking\.html#figure-figure-1$/);
});
