// What a first visit costs, measured from the browser's own requests.

import { expect, test, type Page } from "@playwright/test";
import { SITE } from "./support/addresses";
import { App } from "./support/app";
import { compressed } from "./support/size";
import { builtSite, StaticHost } from "./support/static-host";

/**
 * Serves the page's requests in the order in which it makes them, until the next would take the total past `limit`.
 * That one and all later ones are never answered, as on a connection that has stalled.
 */
async function stallAfter(page: Page, limit: number, isWanted: (path: string) => boolean = () => true) {
  let total = 0;
  await page.route("**/*", (route) => {
    const path = route.request().url().slice(SITE.length).replace(/#.*/, "") || "index.html";
    if (!isWanted(path)) return;
    total += compressed([path]);
    if (total <= limit) return route.continue();
  });
}

/** Holds back a module until the returned function is called. */
async function holdModule(page: Page, name = "app_bg") {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(`**/${name}.wasm`, (route) => released.then(() => route.continue()));
  return release;
}

for (const [width, sheet] of [[1280, "820"], [1000, "560"], [390, "330"]] as const) {
  test(`the default answer and its picture can be read after 60 kB, ${width} px wide`, async ({ page }) => {
    await page.setViewportSize({ width, height: 900 });
    await stallAfter(page, 60_000, (path) => !path.endsWith(".wasm"));
    await page.goto("./", { waitUntil: "commit" });
    const app = new App(page);
    await expect(app.sentence).toBeVisible();
    await expect(app.sentence).toContainText("4,096 GPUs in 512 nodes need 320 switches");
    await expect(app.input("gpus")).toHaveValue("4096");
    await expect(app.block("Wiring").locator("svg:visible")).toHaveAttribute("width", sheet);
    await expect(page.locator(".loading")).toBeHidden();
  });
}

test("the page answers a keystroke after 600 kB", async ({ page }) => {
  await stallAfter(page, 600_000);
  const app = new App(page);
  await app.open();
  await app.input("gpus").fill("2048");
  await expect(app.figure("Switches")).toHaveText("96");
});

test("the first picture stands in until the engine has loaded, and only for its own scenario", async ({ page }) => {
  const [app, release] = [new App(page), await holdModule(page, "engine")];
  await app.open();
  await expect(app.block("Wiring").locator("svg:visible")).toContainText("bank 1");
  await app.enter({ gpus: "64" });
  await expect(app.block("Wiring")).toContainText("The picture is still loading.");
  release();
  await expect(app.picture.label("leaf0")).toBeVisible();
  await expect(page.locator(".still")).toBeHidden();
});

test("the tabs behind the first say that they are loading, and fill in for what was typed meanwhile", async ({ page }) => {
  const [app, release] = [new App(page), await holdModule(page, "engine")];
  await app.open();
  await app.enter({ gpus: "64" });
  await app.tab("Floor");
  await expect(app.block("Floor")).toContainText("still loading");
  await expect(app.button("Print")).toBeDisabled();
  release();
  await expect(app.block("Floor plan")).toContainText(`${(await app.report()).result.floor.racks} racks`);
  await expect(app.hardware).toContainText("64 GPUs");
  await expect(app.button("Print")).toBeEnabled();
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("all that the browser ever fetches is under 1.5 MB", async ({ page }) => {
    const host = new StaticHost();
    host.sites.set("/", builtSite());
    await host.start();
    await page.goto(host.origin);
    await page.evaluate(() => navigator.serviceWorker.ready);
    host.stop();
    expect([...host.served].filter((path) => path.endsWith(".wasm"))).toHaveLength(2);
    expect(compressed(host.served)).toBeLessThan(1_500_000);
  });
});

test("the first paint says what the live page says, in the reader's theme", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  const release = await holdModule(page);
  await page.goto("./", { waitUntil: "commit" });
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(page.locator(".key-figures")).toBeVisible();
  // This line ends the document, so all of the answer has arrived.
  await expect(page.locator(".loading")).toBeAttached();
  const words = () => page.locator(".headline, .key-figures, .tabs, table:visible").allInnerTexts();
  const before = await words();
  release();
  await new App(page).settled();
  expect(await words()).toEqual(before);
});

test("what is typed before the page has started is kept, and the old answer does not stand for it", async ({ page }) => {
  const [app, release] = [new App(page), await holdModule(page)];
  await page.goto("./", { waitUntil: "commit" });
  await app.input("preset").selectOption("dgx-b200");
  await app.input("gpus").fill("204");
  await expect(page.locator(".loading")).toBeVisible();
  await expect(page.locator(".verdict")).toHaveCSS("opacity", "0.45");
  release();
  await app.settled();
  await page.keyboard.type("8");
  await expect(app.hardware).toContainText("2,048 GPUs: 256 nodes of 8 B200");
});

test("a link to another answer never shows the default one", async ({ page }) => {
  const [app, release] = [new App(page), await holdModule(page)];
  await page.goto("./#/v1/size?gpus=2048", { waitUntil: "commit" });
  await expect(page.locator(".loading")).toBeVisible();
  await expect(app.sentence).toBeHidden();
  release();
  await expect(app.figure("Switches")).toHaveText("96");
});
