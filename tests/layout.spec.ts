// Things stay where they are, and fit the screen or the paper that they are on.

import { expect, test } from "./support/app";

for (const width of [1280, 390]) {
  test(`selecting a switch twice without moving fails it and restores it, at ${width} px`, async ({ app, page }) => {
    await page.setViewportSize({ width, height: 900 });
    for (const start of ["", "&fail=spine0"]) {
      await app.open(`#/v1/load?gpus=512${start}`);
      const { x, y } = await app.picture.firstOf("Spines");
      const top = async () => (await app.picture.view.boundingBox())!.y;
      const before = await top();
      for (const failed of start ? ["", "spine0"] : ["spine0", ""]) {
        await page.mouse.click(x, y);
        await expect(app.input("fail")).toHaveValue(failed);
        await app.settled();
        await expect.poll(async () => Math.abs((await top()) - before)).toBeLessThan(1.5);
      }
    }
  });
}

test("the headline shows the level and the worst finding, whose label stays on one line", async ({ app, page }) => {
  await app.open("#/v1/load?gpus=512&fail=leaf0");
  await expect(page.locator(".verdict")).toHaveAttribute("data-level", "warning");
  const label = page.locator(".verdict strong");
  await label.evaluate((own: HTMLElement) => Object.assign(own.style, { fontFamily: "DejaVu Sans", letterSpacing: "0.4em" }));
  const lines = await label.evaluate((own) => {
    const range = document.createRange();
    range.selectNodeContents(own);
    return range.getClientRects().length;
  });
  expect(lines).toBe(1);
});

test("the rules editor comes first, whole, with a number for each line", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await app.open("#/v1/han");
  await expect(page.locator(".inputs :is(input, select, textarea)").first()).toHaveId("input-files");
  await expect(app.input("files")).toBeInViewport({ ratio: 1 });
  await app.input("files").fill("# a line\n".repeat(39));
  await expect(page.locator(".gutter")).toHaveText(/^1\s2\s[^]*39\s40\s$/);
  await app.input("files").evaluate((own) => own.scrollTo(0, 90));
  await expect.poll(() => page.locator(".gutter").evaluate((own) => own.scrollTop)).toBe(90);
});

test("on a phone the header's buttons are in one row, and large enough for a finger", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open();
  await expect(app.button("Print")).toBeVisible();
  const boxes = await page.locator(".masthead .actions > *").evaluateAll((all) => all.map((own) => own.getBoundingClientRect()));
  expect(new Set(boxes.map(({ top }) => top)).size).toBe(1);
  expect(Math.min(...boxes.flatMap(({ width, height }) => [width, height]))).toBeGreaterThanOrEqual(44);
});

test("four designs fit on A4, and a printout has no empty section", async ({ app, page }) => {
  const designs = ["", "layout=rail-only", "oversubscription=3", "preset=dgx-b300-spectrum-x"];
  const pins = designs.map((design, place) => `${"abcd"[place]}=${encodeURIComponent(`#/v1/size?gpus=2048&${design}`)}`);
  // A4 less margins of 10 mm, in CSS pixels.
  await page.setViewportSize({ width: 718, height: 1000 });
  await page.emulateMedia({ media: "print" });
  await app.open(`#/v1/compare?${pins.join("&")}`);
  expect(await page.locator("table").evaluateAll((all) => Math.max(...all.map((own) => own.getBoundingClientRect().right)))).toBeLessThanOrEqual(718);

  await app.open("#/v1/size?switch-price=27500");
  await expect(page.locator(".printed")).toContainText("Switch price$27,500");
  await expect(page.locator("section.block:visible:not(:has(table, svg, canvas, pre))")).toHaveCount(0);
});
