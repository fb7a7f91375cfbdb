// The checker and the simulator in the browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { open, verdict } from "./browser.js";
import { built, chaptersWith, root } from "./host.js";

test("an edited claim is refuted, in a book opened from disk, and the checker loads only then", async (t) => {
  const page = await open(t, pathToFileURL(path.join(built, "index.html")).href);
  assert.equal(await page.locator('script[src$="module.js"]').count(), 0);
  await page.getByRole("button", { name: "Try it" }).first().press("Enter");
  const pressed = performance.now();
  assert.equal(await verdict(page), "proved");
  t.diagnostic(`from the first press to the verdict: ${Math.round(performance.now() - pressed)} ms`);
  const source = page.getByRole("textbox", { name: "Source of the claim" });
  await source.fill((await source.inputValue()).replace("\\le", "\\ge"));
  assert.equal(await verdict(page), "refuted");
  assert.match(await page.locator(".pm-answer").innerText(), /counterexample.*the left is the smaller/is);
  await source.fill("Then $(1 + $.");
  assert.equal(await verdict(page), "ill-formed");
  await page.getByRole("button", { name: "Reset" }).click();
  assert.equal(await verdict(page), "proved");
});

test("one click switches off a hypothesis of a shared setting", async (t) => {
  const [chapter] = await chaptersWith('data-claim="noise-sum-is-a-martingale"');
  const page = await open(t, chapter);
  await page.locator('[data-claim="noise-sum-is-a-martingale"]').getByRole("button", { name: "Try it" }).click();
  assert.equal(await verdict(page), "proved");
  const zeroMean = page.getByRole("switch").last();
  await zeroMean.click();
  assert.equal(await verdict(page), "refuted");
  await zeroMean.click();
  assert.equal(await verdict(page), "proved");
});

test("at the top address of the book, the links of an answer stay in its folder", async (t) => {
  const page = await open(t, "./");
  await page.getByRole("button", { name: "Try it" }).first().click();
  assert.equal(await verdict(page), "proved");
  await page.locator(".pm-answer").getByText("How it was checked").click();
  await page.locator(".pm-answer a.pm-ref:visible").first().click();
  await page.waitForURL(/folder\/library\/.*#claim-/);
});

test("a hint follows the verdict", async (t) => {
  const claim = "Let $x, \\epsilon \\in \\mathbb{R}$. Then $|\\epsilon x| \\le \\epsilon |x|$.";
  const page = await open(t, `playground.html#${new URLSearchParams({ claim })}`);
  assert.equal(await verdict(page), "refuted");
  await page.locator(".pm-answer").getByText("holds if").waitFor();
});

test("each claim of the book, unedited, gets the verdict on its badge and no complaint", async (t) => {
  const page = await open(t, "playground.html");
  await verdict(page);
  /** @type {number[]} */
  const times = [];
  for (const chapter of await chaptersWith('data-claim="')) {
    const boxes = await page.evaluate(
      (html) =>
        [...new DOMParser().parseFromString(html, "text/html").querySelectorAll("[data-claim]")].map((box) => ({
          claim: box.getAttribute("data-claim"),
          badge: box.querySelector("header > .pm-badge")?.lastChild?.textContent?.trim(),
        })),
      readFileSync(path.join(built, chapter), "utf8"),
    );
    for (const { claim, badge } of boxes) {
      const { reply, time } = await page.evaluate(async (claim) => {
        const { text } = await proofmarkEngine.ask(null, { ask: "source", claim });
        const start = performance.now();
        const reply = await proofmarkEngine.ask(null, { ask: "check", claim, text, page: "playground.html" });
        return { reply, time: performance.now() - start };
      }, claim);
      assert.equal(reply.summary ?? reply.error, `Verdict: ${badge}`, `${claim}`);
      assert.ok(reply.passed, `${claim}`);
      times.push(Math.round(time));
    }
  }
  assert.ok(times.length >= 200);
  times.sort((a, b) => a - b);
  const [median, slow] = [0.5, 0.9].map((share) => times[Math.floor(share * times.length)]);
  t.diagnostic(
    `${times.length} claims: median ${median} ms, nine in ten within ${slow} ms, all within ${times.at(-1)} ms`,
  );
});

test("a link from the playground brings its claim along, as text", async (t) => {
  const page = await open(t, "playground.html", { permissions: ["clipboard-read", "clipboard-write"] });
  assert.equal(await verdict(page), "proved");
  const claim = "Let $x \\in \\mathbb{R}$. Then $x^2 + 1 > 2x$.";
  await page.getByRole("textbox").fill(claim);
  await page.getByRole("button", { name: "Copy link" }).click();
  const friend = await open(t, await page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(await verdict(friend), "refuted");
  assert.equal(await friend.getByRole("textbox").inputValue(), claim);

  const markup = "> [!CLAIM] <img/src=x>\n> <img src=x> [a](javascript:1) ![b](x) $\\includegraphics{x}$ `<img src=x>`";
  await friend.getByRole("textbox").fill(markup);
  assert.equal(await verdict(friend), "ill-formed");
  assert.equal(await friend.locator('.pm-answer :is(img, [href^="javascript"])').count(), 0);
});

test("every slider redraws its figure, and the defaults give the printed one", async (t) => {
  const page = await open(t, "index.html");
  let figures = 0;
  for (const chapter of await chaptersWith('class="pm-sliders"')) {
    await page.goto(chapter);
    for (const figure of await page.locator("figure:has(.pm-sliders)").all()) {
      figures += 1;
      const drawing = async () => {
        await figure.getByText("Simulating…").waitFor({ state: "detached" });
        assert.equal(await figure.locator("[role=status]").innerText(), "");
        return figure.locator(".pm-drawing").innerHTML();
      };
      const printed = await drawing();
      for (const slider of await figure.getByRole("slider").all()) {
        const atTop = (await slider.inputValue()) === (await slider.getAttribute("max"));
        await slider.press(atTop ? "ArrowLeft" : "ArrowRight");
        assert.ok((await drawing()) !== printed, `${chapter}: a slider changes nothing`);
        await slider.press(atTop ? "ArrowRight" : "ArrowLeft");
        assert.ok((await drawing()) === printed, `${chapter}: the browser draws another figure than the build`);
      }
    }
  }
  assert.ok(figures >= 3, `${figures} live figures`);
});

test("the browser's verdicts are the command's on all the cases", async (t) => {
  const page = await open(t, "playground.html");
  const folder = path.join(root, "tests/cases");
  let compared = 0;
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".md"))) {
    const file = path.join(folder, name);
    const command = spawnSync(path.join(root, "target/debug/proofmark"), ["check", "--json", file], {
      encoding: "utf8",
    });
    const expected = command.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const request = { ask: "check", text: readFileSync(file, "utf8"), page: "playground.html" };
    const reply = await page.evaluate((request) => proofmarkEngine.ask(null, request), request);
    assert.deepEqual(
      reply.verdicts ?? reply,
      expected.map((report) => [report.claim, report.verdict]),
      name,
    );
    compared += expected.length;
  }
  assert.ok(compared >= 193);
});

test("the checker and the sources come to under 1.6 MB compressed", (t) => {
  const sizes = ["module.js", "sources.js"].map(
    (name) => gzipSync(readFileSync(path.join(built, "proofmark", name))).length,
  );
  t.diagnostic(`${sizes.join(" + ")} bytes`);
  assert.ok(sizes[0] + sizes[1] < 1_600_000);
});
