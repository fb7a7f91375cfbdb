// Serves target/book as a static host would, and finds the browsers.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const built = path.join(root, "target/book");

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
export const base = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${FOLDER}`;

after(() => server.close());

/** @param {string[]} names */
function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
}
export const CHROMIUM = process.env.CHROMIUM ?? onPath("chromium");
export const FIREFOX = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");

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
