// A stock Firefox, driven over WebDriver BiDi. Naming one in FIREFOX makes this test required.

import { spawnSync } from "node:child_process";
import puppeteer from "puppeteer-core";
import { expect, test } from "./support/app";
import { builtSite, StaticHost } from "./support/static-host";
import { watchWorkers } from "./support/workers";

const onPath = (name: string) => spawnSync("sh", ["-c", `${name} --version >&2 && command -v ${name}`], { encoding: "utf8" }).stdout?.trim();
const FIREFOX = process.env.FIREFOX || onPath("firefox-esr") || onPath("firefox");

/** No background networking, beyond what Puppeteer's own profile turns off. */
const QUIET = {
  // Resolves no names at all. The test's server is a bare loopback address.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.topsites.contile.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
};

/** The diagram's colours are CSS variables in SVG attributes. Unresolved, they would all be black or absent. */
function diagramPaints() {
  const shapes = document.querySelector(".view svg")!.querySelectorAll("*");
  return [...new Set([...shapes].map((shape) => getComputedStyle(shape)).flatMap(({ fill, stroke }) => [fill, stroke]))].sort();
}

test("Firefox answers, draws in Chromium's colours, and runs a large design in the worker while offline", async ({ app }) => {
  test.skip(!FIREFOX, "needs firefox-esr or firefox on the path, or FIREFOX");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: FIREFOX, extraPrefsFirefox: QUIET, timeout: 60_000 });
  const host = new StaticHost();
  try {
    host.sites.set("/site/", builtSite());
    await host.start();
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const sentence = () => page.evaluate(() => document.querySelector(".sentence")?.textContent ?? "");
    await page.setViewport({ width: 1280, height: 900 });
    await page.goto(`${host.origin}/site/`);
    await expect.poll(sentence).toContain("4,096 GPUs in 512 nodes need 320 switches");

    await page.locator(".tabs button::-p-text(Growth)").click();
    await page.waitForSelector("canvas");
    const colouredPixels = () =>
      page.$eval("canvas", (canvas) => {
        const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((red, i) => i % 4 === 0 && Math.abs(red - data[i + 2]) > 60).length;
      });
    await expect.poll(colouredPixels).toBeGreaterThan(500);

    await page.locator(".tabs button::-p-text(Wiring)").click();
    await app.open();
    await expect(app.picture.view.locator("svg")).toBeVisible();
    await page.waitForSelector(".view svg");
    const paints = await page.evaluate(diagramPaints);
    expect(paints.length).toBeGreaterThan(3);
    expect(paints).toEqual(await app.page.evaluate(diagramPaints));
    await page.screenshot({ path: test.info().outputPath("firefox.png") as `${string}.png`, fullPage: true });

    await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
    host.stop();
    await page.evaluateOnNewDocument(watchWorkers);
    await page.goto(`${host.origin}/site/?offline`);
    await expect.poll(sentence).toContain("320 switches");
    await page.evaluate(() => void (location.hash = "#/v1/size?gpus=131072&radix=256"));
    await expect.poll(sentence).toContain("131,072 GPUs");
    expect(await page.evaluate(() => document.body.dataset.answeredBy)).toMatch(/worker\.js$/);
    expect(errors).toEqual([]);
  } finally {
    host.stop();
    await browser.close();
  }
});
