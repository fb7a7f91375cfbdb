// Runs the WebAssembly checker in a worker, which is loaded when it is first asked something.
//
// The module and the book's sources come as scripts that hold compressed data, and the worker is made from a function:
// unlike `fetch`, both work in a book opened from disk.
"use strict";

/** @type {Record<string, string>} The scripts `module.js` and `sources.js` leave their data here, in base 64. */
const proofmarkData = {};

// biome-ignore lint/correctness/noUnusedVariables: the editor and the sliders use it
const proofmarkEngine = (() => {
  const folder = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  /** How long a request may hold up a newer one from the same asker, in milliseconds. */
  const PATIENCE = 4000;

  function work() {
    /** @type {{memory: WebAssembly.Memory, reserve(length: number): number, answer(): number, reply(): number}} */
    let wasm;
    /** The plotting library imports some functions of the page, which it has no need to call. */
    const absent = () => {
      throw new Error("a worker has no page");
    };
    const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => absent }) });
    /** @param {Uint8Array} request */
    function call(request) {
      const start = wasm.reserve(request.length) >>> 0;
      new Uint8Array(wasm.memory.buffer, start, request.length).set(request);
      const length = wasm.answer();
      return JSON.parse(new TextDecoder().decode(new Uint8Array(wasm.memory.buffer, wasm.reply() >>> 0, length)));
    }
    /** @param {Record<string, string>} parts */
    function open(parts) {
      /** @type {(name: string) => Uint8Array<ArrayBuffer>} */
      const bytes = (name) => {
        const text = atob(parts[name]);
        return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
      };
      /** @type {(module: BufferSource) => any} */
      const start = (module) => new WebAssembly.Instance(new WebAssembly.Module(module), imports).exports;
      const unpacker = start(bytes("unpacker"));
      /** @param {string} name */
      function unpack(name) {
        const packed = bytes(name);
        const from = unpacker.reserve(packed.length);
        new Uint8Array(unpacker.memory.buffer).set(packed, from);
        const to = unpacker.unpack();
        if (!to) throw new Error(`${name}.js is damaged`);
        return new Uint8Array(unpacker.memory.buffer, to, new DataView(packed.buffer).getUint32(5, true));
      }
      wasm = start(unpack("module"));
      return call(unpack("sources"));
    }
    self.onmessage = ({ data }) => {
      try {
        postMessage(data.module ? open(data) : call(new TextEncoder().encode(JSON.stringify(data))));
      } catch (error) {
        postMessage({ error: `The checker stopped (${error}).`, fatal: true });
      }
    };
  }

  /** @param {string} name */
  function load(name) {
    return new Promise((onload, reject) => {
      const onerror = () => reject(new Error("The checker could not be loaded."));
      document.head.append(
        Object.assign(document.createElement("script"), { src: `${folder}${name}.js`, onload, onerror }),
      );
    });
  }

  /** @type {Worker | undefined} */
  let worker;
  /** @typedef {{asker: unknown, request: object, resolve(answer: any): void}} Job */
  /** @type {Job[]} */
  const waiting = [];
  /** @type {Job | undefined} */
  let running;

  /** @param {object} message */
  function send(message) {
    const busy = /** @type {Worker} */ (worker);
    const job = running;
    return new Promise((resolve) => {
      const watch = setInterval(
        () => waiting.some(({ asker }) => asker === job?.asker) && finish({ fatal: true }),
        PATIENCE,
      );
      /** @param {{fatal?: boolean}} answer */
      function finish(answer) {
        clearInterval(watch);
        if (answer.fatal) {
          busy.terminate();
          worker = undefined;
        }
        resolve(answer);
      }
      busy.onmessage = ({ data }) => finish(data);
      busy.postMessage(message);
    });
  }

  /** @param {object} request */
  async function run(request) {
    await Promise.all(["module", "sources"].filter((name) => !proofmarkData[name]).map(load));
    if (!worker) {
      worker = new Worker(URL.createObjectURL(new Blob([`(${work})()`], { type: "text/javascript" })));
      const opened = await send(proofmarkData);
      if (opened.fatal) return opened;
    }
    return send(request);
  }

  async function drain() {
    while (!running && waiting.length) {
      const [job] = waiting.splice(0, 1);
      running = job;
      const answer = await run(job.request).catch((error) => ({ error: error.message }));
      running = undefined;
      job.resolve(answer.fatal && !answer.error ? null : answer);
    }
  }

  const book = new URL("..", folder).pathname;
  return {
    /** Where the book is on its host, which may have others. */
    book,

    /** The path of this page in the book, to which the links of an answer are relative. */
    page: decodeURIComponent(location.pathname.slice(book.length)),

    /**
     * Answers with the module's reply, with `{error}`, or with null if the same asker's next request overtook this one.
     * @param {unknown} asker
     * @param {object} request
     * @returns {Promise<any>}
     */
    ask(asker, request) {
      const stale = waiting.findIndex((job) => job.asker === asker);
      if (stale >= 0) waiting.splice(stale, 1)[0].resolve(null);
      return new Promise((resolve) => {
        waiting.push({ asker, request, resolve });
        drain();
      });
    },
  };
})();
