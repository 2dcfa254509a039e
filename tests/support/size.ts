import { brotliCompressSync } from "node:zlib";
import { builtSite } from "./static-host";

const FILES = builtSite();

/** The bytes of these files of the site, each compressed as a host would. */
export function compressed(paths: Iterable<string>) {
  return [...paths].reduce((sum, path) => sum + brotliCompressSync(FILES.get(path)!).length, 0);
}

/** The site's pages, stylesheets, scripts and modules, by when they are needed. */
export function codeBytes() {
  const matching = (pattern: RegExp) => compressed([...FILES.keys()].filter((path) => pattern.test(path)));
  const firstPaint = matching(/^index\.html$|\/(base|page|form|answer|picture|prerendered)\.css$|\/early\.js$|\.svg$/);
  return {
    "first paint": firstPaint,
    "first keystroke": firstPaint + matching(/\/(main|app|runner|offline|folders|lazy)\.js$|\/app_bg\.wasm$/),
    "whole site": matching(/\.(js|css|html|svg|wasm)$/),
  };
}
