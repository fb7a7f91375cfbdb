// Serves target/book as a static host would, and opens its pages in Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const built = path.join(root, "target/book");
export const PHONE = { viewport: { width: 375, height: 700 } };

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
/** GitHub Pages puts a book in a folder. */
const FOLDER = "/some/folder/";

const server = createServer(async (request, response) => {
  const address = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
  const file = path.join("/", address.slice(FOLDER.length) || "index.html");
  const bytes = address.startsWith(FOLDER) ? await readFile(path.join(built, file)).catch(() => null) : null;
  response.writeHead(bytes ? 200 : 404, { "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream" });
  response.end(bytes);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
const base = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${FOLDER}`;

const candidates = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? candidates.find(existsSync) });
after(async () => {
  await browser.close();
  server.close();
});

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
    if (message.type() === "error") errors.push(`${message.location().url}: ${message.text()}`);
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

/** The address of every chapter. */
export async function chapters() {
  const contents = await readFile(path.join(built, "toc.html"), "utf8");
  return [...contents.matchAll(/<a href="([^"]+)"/g)].map((link) => link[1]);
}

/**
 * The chapters whose HTML has this text.
 * @param {string} text
 */
export async function chaptersWith(text) {
  const found = [];
  for (const chapter of await chapters()) {
    if ((await readFile(path.join(built, chapter), "utf8")).includes(text)) found.push(chapter);
  }
  assert.ok(found.length, `no chapter has ${text}`);
  return found;
}
