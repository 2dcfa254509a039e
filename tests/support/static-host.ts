// A web server whose files a test can replace, and which it can really switch off.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

export type Files = Map<string, Buffer>;

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export function builtSite(): Files {
  const paths = readdirSync("dist", { recursive: true, encoding: "utf8" }).filter((path) => statSync(`dist/${path}`).isFile());
  return new Map(paths.map((path) => [path.replaceAll("\\", "/"), readFileSync(`dist/${path}`)]));
}

export class StaticHost {
  /** By their folders, such as `/a/b/`. */
  readonly sites = new Map<string, Files>();
  /** The paths, within their sites, of the files that have been asked for. */
  readonly served = new Set<string>();
  /** The same, once for each time that a file was sent. */
  readonly sent: string[] = [];
  origin = "";
  cacheControl = "no-store";
  state: "up" | "failing" | "silent" = "up";

  readonly #server = createServer((request, response) => {
    if (this.state === "silent") return;
    if (this.state === "failing") return void response.writeHead(503).end();
    const path = new URL(request.url!, this.origin).pathname;
    // As some hosts do.
    if (path.endsWith("/index.html")) return void response.writeHead(308, { location: "./" }).end();
    const file = path.replace(/\/$/, "/index.html");
    const [folder, files] = [...this.sites].find(([folder, files]) => file.startsWith(folder) && files.has(file.slice(folder.length))) ?? [];
    if (!folder || !files) return void response.writeHead(404).end();
    const body = files.get(file.slice(folder.length));
    this.served.add(file.slice(folder.length));
    this.sent.push(file.slice(folder.length));
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "text/plain", "cache-control": this.cacheControl }).end(body);
  });

  async start() {
    await new Promise<void>((resolve) => this.#server.listen(0, "127.0.0.1", resolve));
    this.origin = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
