// "Try it" and the playground: every erratum can be mended, and no work is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, verdict } from "./browser.js";
import { chaptersWith } from "./host.js";

const MINE = "Let $x > 0$.\nThen $x^3 > 0$.";

/** @param {import("playwright-core").Page} page */
const source = (page) => page.getByRole("textbox", { name: "Source of the claim" });
/** @type {(page: import("playwright-core").Page, name: string) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name }).first().click();

test("each erratum is proved once its repair is typed in", async (t) => {
  const page = await open(t, "index.html");
  let mended = 0;
  for (const chapter of await chaptersWith("<span>Erratum</span>")) {
    await page.goto(chapter);
    for (const box of await page
      .locator("main > .pm-box", { has: page.locator("h6", { hasText: /^Erratum/ }) })
      .all()) {
      const claim = await box.locator(":scope > p", { hasText: "Repaired by" }).getByRole("link").first().innerText();
      const repair = await page.evaluate((claim) => proofmarkEngine.ask(null, { ask: "source", claim }), claim);
      await box.getByRole("button", { name: "Try it" }).click();
      assert.match(await verdict(box), /^(refuted|ill-formed)$/, claim);
      await box.getByRole("textbox").fill(repair.text);
      assert.match(await verdict(box), /^proved/, claim);
      mended += 1;
    }
  }
  assert.ok(mended >= 15, `${mended}`);
});

test("an edit outlasts a reload, a visit elsewhere, an arrow key and Reset", async (t) => {
  const page = await open(t, "introduction.html");
  await press(page, "Try it");
  const original = (await verdict(page)) && (await source(page).inputValue());
  await source(page).fill(MINE);
  assert.equal(await verdict(page), "proved");
  await page.getByRole("switch").click();
  await page.getByRole("button", { name: "Reset" }).press("ArrowRight");
  await page.reload();
  assert.ok(page.url().endsWith("introduction.html"));
  assert.deepEqual([await verdict(page), await source(page).inputValue()], ["refuted", MINE]);
  assert.equal(await page.getByRole("switch").isChecked(), false);

  await press(page, "Reset");
  assert.equal(await source(page).inputValue(), original);
  await page.goto("ledger.html");
  await page.goto("introduction.html");
  await press(page, "Try it");
  await press(page, "Bring back my text");
  assert.deepEqual([await verdict(page), await source(page).inputValue()], ["proved", MINE]);
});

test("the playground keeps its text through a search, and beside that of a link", async (t) => {
  const page = await open(t, "playground.html");
  await source(page).fill(MINE);
  await page.locator("#mdbook-search-toggle").click();
  await page.locator("#mdbook-searchbar").pressSequentially("noise");
  await page.waitForURL(/search=noise$/);
  await page.reload();
  assert.equal(await source(page).inputValue(), MINE);

  // A link as the first release wrote it.
  await page.goto("playground.html#claim=Then+%241+%3E+2%24.");
  assert.deepEqual([await verdict(page), await source(page).inputValue()], ["refuted", "Then $1 > 2$."]);
  await press(page, "Bring back my text");
  assert.equal(await source(page).inputValue(), MINE);
});

test("two tabs lose none of each other's texts", async (t) => {
  const first = await open(t, "playground.html");
  const second = await first.context().newPage();
  await second.goto("playground.html");
  await source(first).fill(MINE);
  await press(first, "Reset");
  await source(first).fill("Then $1 < 2$.");
  await source(second).fill("Then $2 < 3$.");
  const texts = [];
  for (let turn = 0; turn < 3; turn += 1) {
    await press(second, "Bring back my text");
    texts.push(await source(second).inputValue());
  }
  assert.deepEqual(texts, ["Then $1 < 2$.", MINE, "Then $2 < 3$."]);
});

test("a link from the playground knows which hypotheses are off", async (t) => {
  const page = await open(t, "playground.html");
  await source(page).fill(MINE);
  assert.equal(await verdict(page), "proved");
  await page.getByRole("switch").click();
  const friend = await open(t, page.url());
  assert.equal(await verdict(friend), "refuted");
  assert.equal(await friend.getByRole("switch").isChecked(), false);
});

test("an empty box gets no error", async (t) => {
  const page = await open(t, "introduction.html");
  await press(page, "Try it");
  await verdict(page);
  await source(page).fill(" ");
  assert.equal(await verdict(page), "There is no claim in this text.");
  assert.equal(await page.locator(".pm-answer").innerText(), "");
});

test("a download that failed can be tried again", async (t) => {
  const page = await open(t, "index.html");
  await page.route("**/module.js", (route) => route.abort("internetdisconnected"), { times: 1 });
  await press(page, "Try it");
  assert.equal(await verdict(page), "The checker could not be loaded.");
  await press(page, "Try again");
  assert.equal(await verdict(page), "proved");
});
