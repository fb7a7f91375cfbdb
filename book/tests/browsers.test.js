// What Playwright cannot drive: Chromium with its page cache, and a stock Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { base, CHROMIUM, FIREFOX } from "./host.js";

/**
 * Opens a page for one test, which fails if a script throws.
 * @param {import("node:test").TestContext} test
 * @param {import("puppeteer-core").LaunchOptions} options
 */
async function launch(test, options) {
  const browser = await puppeteer.launch({
    defaultViewport: { width: 1280, height: 900 },
    timeout: 120_000,
    ...options,
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  /** @type {unknown[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  test.after(async () => {
    await browser.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

for (const cached of [true, false]) {
  test(`Back finds proofs open and the graph as it was, ${cached ? "with" : "without"} the page cache`, async (t) => {
    // As in Playwright: the sandbox starts neither as root nor on Ubuntu's runners, and the pages are our own.
    const args = ["--no-sandbox", ...(cached ? [] : ["--disable-features=BackForwardCache"])];
    const page = await launch(t, { executablePath: CHROMIUM, args });
    async function leaveAndReturn() {
      await page.evaluate(() => {
        // mdBook's handler keeps a page out of the cache on a desktop. A phone's browser pays it no heed.
        window.onunload = null;
        document.body.toggleAttribute("data-same-page", true);
      });
      await page.goto(`${base}library.html`);
      await page.goBack();
      await page.waitForSelector("html.pm-settled");
      assert.equal(await page.evaluate(() => document.body.hasAttribute("data-same-page")), cached);
    }

    await page.goto(`${base}lecture-6/martingale.html`);
    await page.waitForSelector("html.pm-settled");
    const proof = '[data-claim="variance-sum-is-finite"] .pm-printed';
    await page.click('[data-claim="variance-of-a-step"] .pm-printed > summary');
    await page.click(`${proof} > summary`);
    const place = () => page.$eval(proof, (fold) => fold.getBoundingClientRect().top);
    const before = await place();
    await leaveAndReturn();
    assert.equal((await page.$$(".pm-printed[open]")).length, 2);
    assert.ok(Math.abs((await place()) - before) < 30);

    await page.goto(`${base}graph.html`);
    const state = async () => [
      await page.$eval(".pm-graph input", (box) => box.checked),
      (await page.$$(".pm-node")).length,
    ];
    await page.select(".pm-graph select", "claim-1");
    await page.click(".pm-graph input");
    const chosen = await state();
    await leaveAndReturn();
    assert.deepEqual(await state(), [true, chosen[1]]);
  });
}

test("in Firefox a page is typeset, a reference is previewed, and an edit is checked", async (t) => {
  const page = await launch(t, { browser: "firefox", executablePath: FIREFOX });
  await page.goto(`${base}lecture-6/theorem.html`);
  await page.waitForSelector("html.pm-settled");
  assert.ok(
    await page.evaluate(() =>
      [...document.fonts].some((font) => font.family.includes("KaTeX") && font.status === "loaded"),
    ),
  );
  assert.ok(await page.$eval(".content", (content) => content.scrollWidth <= content.clientWidth));
  await page.hover('.pm-setting a[href$="#setting-recursion"]');
  await page.waitForSelector(".pm-preview .katex");

  await page.goto(`${base}playground.html`);
  /** @param {string} verdict */
  const answers = (verdict) =>
    page.waitForFunction(
      (words) => document.querySelector(".pm-editor [role=status]")?.textContent === words,
      {},
      `Verdict: ${verdict}`,
    );
  await answers("proved");
  await page.click(".pm-editor [role=switch]");
  await answers("refuted");
});
