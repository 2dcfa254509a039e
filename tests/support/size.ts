import { readdirSync, readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";

/** Every script, stylesheet, page and module in dist/, each compressed as a host would. */
export function codeBytes() {
  const files = readdirSync("dist", { recursive: true, encoding: "utf8" }).filter((name) => /\.(js|css|html|wasm)$/.test(name));
  return files.reduce((sum, name) => sum + brotliCompressSync(readFileSync(`dist/${name}`)).length, 0);
}
