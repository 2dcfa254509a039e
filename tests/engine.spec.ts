// What the page says when its engine fails.

import { expect, test } from "./support/app";

test("a panic in the worker is owned up to, and the next answer comes all the same", async ({ app, page }) => {
  await app.open("#/v1/load?routing=ecmp&gpus=512");
  // No input is known to make the engine panic, but a request that is cut short does.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      Worker.prototype.postMessage = post;
      post.call(this, request.slice(0, 2));
    };
  });
  await app.input("fail").fill("spine0");
  await expect(page.locator(".refusal")).toContainText("This is a fault in fabricalc, not in your input");
  await expect(page.locator(".refusal")).not.toContainText("memory");
  await app.input("fail").fill("spine1");
  await expect(page.locator(".refusal")).toHaveCount(0);
  await expect(app.sentence).toContainText("spine1");
});

test("a panic in the engine on the page's own thread leaves the page running", async ({ app, page }) => {
  await app.open("#/v1/load");
  const thrown = await page.evaluate(async () => {
    const loader = performance.getEntriesByType("resource").find((entry) => entry.name.endsWith("/load-engine.js"))!;
    const { work } = await import(loader.name);
    try {
      work(new Uint8Array(), () => {});
    } catch (error) {
      return String(error);
    }
  });
  expect(thrown).toContain("fabricalc panicked");
  await app.goTo("Design");
  await app.input("gpus").fill("2048");
  await expect(app.figure("Switches")).toHaveText("96");
});

test("an engine that cannot be fetched is named as the problem, and is fetched again", async ({ app, page, context }) => {
  await context.route("**/engine.wasm", (route) => route.abort());
  await app.open("#/v1/load");
  await expect(page.locator(".refusal")).toContainText("could not be loaded");
  await context.unrouteAll();
  await app.input("fail").fill("spine0");
  await expect(app.sentence).toContainText("spine0");
});

test("where no worker may start, the page answers by itself", async ({ app, page }) => {
  await page.addInitScript("Worker = function () { throw new DOMException('Refused', 'SecurityError') }");
  await app.open("#/v1/load?routing=ecmp&gpus=512&fail=spine0");
  await expect(app.sentence).toContainText("spine0");
});
