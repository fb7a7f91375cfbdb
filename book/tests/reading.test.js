// The static book: the ways to find one's way, and print.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { open, PHONE, settled } from "./browser.js";
import { built, chaptersWith } from "./host.js";

test("at 375 px equation (13) scrolls, by keyboard too, and its number is in sight beside it", async (t) => {
  const [chapter] = await chaptersWith('id="eq-13"');
  const page = await open(t, `${chapter}#eq-13`, PHONE);
  const display = page.locator(".pm-display:has(#eq-13)");
  const [formula, number] = [display.locator(".katex-html > .katex-base").last(), display.locator(".katex-tag")];
  const [left, right] = [await number.boundingBox(), await formula.boundingBox()];
  assert.ok(left && right && left.x >= 0 && left.x + left.width <= right.x + 0.5 && right.x + right.width > 375);
  await display.focus();
  await page.keyboard.press("ArrowRight");
  await page.waitForFunction(() => (document.querySelector(".pm-display:has(#eq-13)")?.scrollLeft ?? 0) > 0);
  assert.ok(page.url().endsWith("#eq-13"));
});

test("at 375 px a long formula of one row breaks, and a table of prose is stacked", async (t) => {
  const page = await open(t, "norms.html", PHONE);
  const display = page.locator('[data-claim="sum-of-drifts"] > p .pm-display');
  assert.ok(await display.evaluate((box) => box.scrollWidth <= box.clientWidth));
  await page.goto("manual/architecture.html");
  const cells = page.getByRole("row", { name: "proofmark-kernel" }).locator("td");
  const [name, job] = [await cells.nth(0).boundingBox(), await cells.nth(1).boundingBox()];
  assert.ok(name && job && job.y >= name.y + name.height);
});

test("the keyboard skips the table of contents, and opens it on a phone", async (t) => {
  const page = await open(t, "index.html");
  for (const key of ["Tab", "Enter", "Tab"]) await page.keyboard.press(key);
  assert.equal(await page.locator("main :focus").count(), 1);

  const phone = await open(t, "index.html", PHONE);
  for (const key of ["Tab", "Tab", "Enter"]) await phone.keyboard.press(key);
  await phone.locator("html.sidebar-visible").waitFor();
});

test("a reference previews its equation from another page, for a pointer and for the keyboard", async (t) => {
  const [chapter] = await chaptersWith('.html#eq-13">(13)</a>');
  const page = await open(t, chapter);
  const link = page.locator('main > p a[href$="#eq-13"]').first();
  const preview = page.getByRole("tooltip");
  await link.hover();
  assert.match(await preview.locator(".katex-tag").innerText(), /13/);
  await page.keyboard.press("Escape");
  await preview.waitFor({ state: "detached" });
  await link.focus();
  await preview.waitFor();
});

test("the links in a preview lead on", async (t) => {
  const page = await open(t, "lecture-6/theorem.html");
  await page.locator('.pm-setting a[href$="#setting-recursion"]').first().hover();
  await page.getByRole("tooltip").getByRole("link", { name: "history" }).click();
  await page.waitForURL(/assumptions\.html#setting-history$/);
});

test("on a phone a first tap says that it previews, and controls are large enough for a finger", async (t) => {
  const page = await open(t, "lecture-6/discretisation.html", { ...PHONE, hasTouch: true });
  await settled(page);
  const controls = page.locator("main :is(.pm-button, .pm-fold > summary):visible");
  assert.ok(
    Math.min(...(await controls.evaluateAll((all) => all.map((one) => one.getBoundingClientRect().height)))) >= 44,
  );
  await page.locator('main > p a[href="#eq-16"]').first().tap();
  assert.match(await page.getByRole("tooltip").locator(".katex-tag").innerText(), /16\)\s*mended/);
  await page.getByRole("link", { name: "This is a preview" }).tap();
  await page.waitForURL(/#eq-16$/);
});

test("long reasons break into lines", async (t) => {
  const [chapter] = await chaptersWith('data-claim="best-action-is-stable"');
  const page = await open(t, chapter, PHONE);
  const box = page.locator('[data-claim="best-action-is-stable"]');
  await box.locator("details").evaluateAll((folds) => folds.map((fold) => fold.toggleAttribute("open", true)));
  const widths = await box.locator(".pm-steps li").evaluateAll((all) => all.map((one) => one.scrollWidth));
  assert.ok(widths.length > 2 && Math.max(...widths) < 500, `${widths}`);
});

test("the link of a step opens it to its reason", async (t) => {
  const page = await open(t, "index.html#claim-a-first-claim--step-1");
  await page.locator("#claim-a-first-claim--step-1 details a.pm-ref").first().click();
  await page.waitForURL(/library\/.*#claim-/);
});

test("the graph leads from a claim down to what it rests on", async (t) => {
  const page = await open(t, "graph.html");
  const nodes = page.locator(".pm-node");
  const whole = await nodes.count();
  assert.ok(whole > 20 && (await page.locator(".pm-layers path").count()) > 10);

  await page.goto("index.html");
  await page.getByText("How it was checked").first().click();
  await page.getByRole("link", { name: "See the graph." }).first().click();
  await page.waitForURL(/graph\.html\?of=a-first-claim/);
  await page.getByRole("checkbox", { name: /library/ }).check();
  const shown = await nodes.evaluateAll((links) => links.map((link) => link.dataset.name));
  assert.ok(shown.length > 1 && shown.length < whole && shown.at(-1) === "a-first-claim", `${shown}`);
  assert.match(await page.locator(".pm-trusted").innerText(), /on trust \d basic facts?, and no cited theorem/);
  await nodes.first().click();
  await page.locator(`#claim-${shown[0]}`).waitFor();
});

test("figures follow the theme, and print is black on white without controls", async (t) => {
  const [chapter] = await chaptersWith('id="figure-figure-1"');
  const page = await open(t, chapter, { colorScheme: "dark" });
  const label = page.locator("#figure-figure-1 svg text").first();
  const brightness = async () => Number((await label.evaluate((text) => getComputedStyle(text).fill)).match(/\d+/));
  assert.ok((await brightness()) > 150);
  await page.emulateMedia({ media: "print" });
  assert.ok((await brightness()) < 80);
  assert.equal(await page.locator("main :is(button, input):visible").count(), 0);
});

test("the print page has the proofs, and none of the folds that paper does not show", () => {
  const html = readFileSync(path.join(built, "print.html"), "utf8");
  assert.deepEqual(new Set(html.match(/<details[^>]*>/g)), new Set(['<details class="pm-fold pm-printed">']));
});

test("the errata print by themselves, in a few pages, with every fix and counterexample", async (t) => {
  const page = await open(t, "errata.html");
  await settled(page);
  await page.evaluate(() => {
    window.print = () => document.body.toggleAttribute("data-printed", true);
  });
  await page.getByRole("link", { name: "Print the errata" }).click();
  await page.locator("body[data-printed]").waitFor();

  await page.emulateMedia({ media: "print" });
  const entries = await page.locator(".pm-erratum-entry").allInnerTexts();
  assert.ok(entries.length > 40);
  for (const entry of entries) {
    assert.match(entry, /The notes say:.*Corrected:.*How much it matters:/s);
    if (/✗\s*false as printed/.test(entry)) assert.match(entry, /counterexample/, entry);
  }
  const sheets = (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g)?.length ?? 0;
  t.diagnostic(`${entries.length} entries on ${sheets} pages`);
  assert.ok(sheets > 1 && sheets <= 10);
});
