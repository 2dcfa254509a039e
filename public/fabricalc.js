// fabricalc's tools as an ES module, for browsers and Node.js. Types are in fabricalc.d.ts.

import * as wasm from "./assets/load-engine.js";

await wasm.load();

/** @type {typeof import("./fabricalc.d.ts").evaluate} */
export function evaluate(tool, input = {}, files = []) {
  if (!Array.isArray(files)) throw new TypeError("files must be an array of { name, content }");
  const names = files.map((file) => String(file?.name));
  const contents = files.map((file, index) => {
    if (typeof file?.content === "string") return new TextEncoder().encode(file.content);
    if (file?.content instanceof Uint8Array) return file.content;
    throw new TypeError(`the content of "${names[index]}" is neither a string nor a Uint8Array`);
  });
  // JSON would turn NaN into null, which asks for the default; as text it is refused by name.
  const json = JSON.stringify(input, (_, value) =>
    typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value)) ? String(value) : value,
  );
  return /** @type {import("./fabricalc.d.ts").Report} */ (wasm.evaluate(String(tool), String(json), names, contents));
}

/** @type {typeof import("./fabricalc.d.ts").open} */
export function open(link) {
  return /** @type {import("./fabricalc.d.ts").Report} */ (wasm.open_link(String(link)));
}
