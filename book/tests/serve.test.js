// `cargo xtask serve`, on a copy of the book.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { open } from "./browser.js";
import { root } from "./host.js";

test("a save shows its failure in the page, and its repair clears it", async (t) => {
  const copy = mkdtempSync(path.join(tmpdir(), "proofmark-"));
  for (const part of ["book/src", "book/theme", "book/book.toml", "target/fonts"]) {
    cpSync(path.join(root, part), path.join(copy, part), { recursive: true });
  }
  const types = { "a.pdf": /^application\/pdf/, "a.webp": /^image\/webp/, "a.mjs": /^\w+\/javascript/ };
  for (const name of Object.keys(types)) writeFileSync(path.join(copy, "book/src", name), "");
  const server = spawn("cargo", ["xtask", "serve", "--port", "0", "--root", copy], { cwd: root, detached: true });
  t.after(() => {
    if (server.pid && server.exitCode === null) process.kill(-server.pid);
    rmSync(copy, { recursive: true });
  });
  /** @type {string} */
  const address = await new Promise((resolve, reject) => {
    let said = "";
    server.stderr.on("data", (chunk) => {
      said += chunk;
      const found = said.match(/Serving the book at (\S+)\n/);
      if (found) resolve(found[1]);
    });
    server.on("exit", () => reject(new Error(said)));
  });
  assert.match(address, /^http:\/\/127\.0\.0\.1:/);
  const foreign = await new Promise((resolve) => get(address, { headers: { Host: "example.org" } }, resolve));
  assert.equal(foreign.resume().statusCode, 403);

  for (const [name, type] of Object.entries(types)) {
    assert.match((await fetch(address + name)).headers.get("Content-Type") ?? "", type);
  }

  const page = await open(t, address);
  const chapter = path.join(copy, "book/src/introduction.md");
  const good = readFileSync(chapter, "utf8");
  const box = page.locator('[data-claim="a-first-claim"]');

  const proved = box.locator(".pm-badge", { hasText: "proved" });
  await proved.waitFor({ timeout: 300_000 });

  const saved = performance.now();
  writeFileSync(chapter, good.replace("\\le \\|x\\|", "\\ge \\|x\\|"));
  await box.getByText("the left is the smaller").waitFor();
  t.diagnostic(`from the save to the counterexample: ${Math.round(performance.now() - saved)} ms`);
  const failure = page.locator(".pm-banner pre", { hasText: "book/src/introduction.md" });
  await failure.waitFor({ state: "attached" });

  writeFileSync(chapter, good);
  await proved.waitFor();
  await failure.waitFor({ state: "detached" });
  // The page would complain when its server goes.
  await page.close();
});
