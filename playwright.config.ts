// `cargo xtask test` and `cargo xtask bench` run these, and set XTASK, BINARIES and CHROMIUM.

import { defineConfig } from "@playwright/test";
import { HOST_PORT, SITE, SITE_PORT } from "./tests/support/addresses";

const serve = (folder: string, port: number) => ({
  command: `"${process.env.XTASK}" serve --dir ${folder} --port ${port}`,
  port,
});

export default defineConfig({
  // The benchmarks are in one file, and so run one at a time.
  workers: 2,
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  expect: { timeout: 15_000 },
  timeout: 90_000,
  // Serving the checkout puts the site in a sub-folder, as many hosts do.
  webServer: [serve(".", SITE_PORT), serve("tests/host", HOST_PORT)],
  use: {
    baseURL: SITE,
    viewport: { width: 1280, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    // A service worker hides requests from `page.route`. The tests of it allow it.
    serviceWorkers: "block",
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
  projects: [
    { name: "tests", testDir: "tests", testMatch: "*.spec.ts" },
    { name: "bench", testDir: "tests", testMatch: "*.bench.ts", timeout: 600_000 },
  ],
});
