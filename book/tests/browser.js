// Opens the book's pages in Chromium.

import assert from "node:assert/strict";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { base, CHROMIUM } from "./host.js";

export const PHONE = { viewport: { width: 375, height: 700 } };

const browser = await chromium.launch({ executablePath: CHROMIUM });
after(() => browser.close());

/**
 * Opens a page for one test, which fails if anything reaches the console as an error.
 * @param {import("node:test").TestContext} test
 * @param {string} address In the book, or a whole URL.
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(test, address, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, baseURL: base, ...options });
  context.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const errors = [];
  context.on("console", (message) => {
    // A test cuts a download off in this way.
    if (message.type() === "error" && !message.text().includes("ERR_INTERNET_DISCONNECTED"))
      errors.push(`${message.location().url}: ${message.text()}`);
  });
  context.on("weberror", (failure) => errors.push(`${failure.page()?.url()}: ${failure.error().stack}`));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

/**
 * Waits until the formulas have their final size, and the page its final place.
 * @param {import("playwright-core").Page} page
 */
export const settled = (page) => page.locator("html.pm-settled").waitFor();

/**
 * Waits until the editor has answered for what it now holds, and gives the verdict.
 * @param {import("playwright-core").Page | import("playwright-core").Locator} within
 */
export async function verdict(within) {
  return (await within.locator('.pm-editor[aria-busy="false"] [role=status]').innerText()).replace("Verdict: ", "");
}
