// Loads the engine: an instance of the page's module, joined with the part that the build split off.
// Bindings hold one instance, so the engine has its own copy of them. A panic in it then leaves the page running.

import init, { start_engine } from "./engine.js";

export { evaluate, open_link, Scene, teach, work } from "./engine.js";

/** @type {Promise<void> | undefined} */
let loading;

/** The other exports work once this has resolved. If it rejects, it can be tried again. */
export function load() {
  loading ??= instantiate().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function instantiate() {
  const [shared, part] = await Promise.all([
    compile(new URL("./app_bg.wasm", import.meta.url)),
    compile(new URL("./engine.wasm", import.meta.url)),
  ]);
  // The part writes its data into the instance's memory, and its functions into the instance's table.
  await WebAssembly.instantiate(part, { __wasm_split: await init({ module_or_path: shared }) });
  start_engine();
}

/** @param {URL} url */
async function compile(url) {
  if (url.protocol === "file:") {
    // Node.js cannot fetch a file. The name is in a variable to keep bundlers from looking for it.
    const files = "node:fs/promises";
    return WebAssembly.compile(await (await import(files)).readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: the server answered ${response.status}`);
  const canStream = response.headers.get("Content-Type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}
