import { App, cli, expect, test } from "./support/app";

test("opens on the reference fabric", async ({ app }) => {
  await app.open();
  await expect(app.sentence).toContainText("4,096 GPUs in 512 nodes need 320 switches in three tiers");
  await expect(app.figure("Logical links")).toHaveText("12,288");
});

test("a copied link shows a colleague the same fabric and chart", async ({ app, browser }) => {
  await app.open();
  await app.input("preset").selectOption("dgx-b300-xdr");
  await app.input("gpus").fill("2,304");
  await expect(app.figure("Switches")).toHaveText("50");
  const link = await app.copyLink();

  const colleague = new App(await (await browser.newContext()).newPage());
  await colleague.page.goto(link);
  await expect(colleague.figure("Switches")).toHaveText("50");
  await expect(colleague.input("radix")).toHaveValue("144");
  await colleague.tab("Growth");
  await expect.poll(() => colleague.colouredPixels()).toBeGreaterThan(500);
  expect(await colleague.report()).toEqual(await app.report());
});

test("edits replace the history entry and survive a reload", async ({ app, page }) => {
  await app.open();
  const entries = await page.evaluate(() => history.length);
  await app.input("gpus").fill("");
  await app.input("gpus").pressSequentially("2k");
  await expect(app.note("gpus")).toContainText("2k = 2,048");
  await expect(page).toHaveURL(/#\/v2\/size\?gpus=2048&build=lean&floor=on&other-networks=on$/);
  expect(await page.evaluate(() => history.length)).toBe(entries);
  await page.reload();
  await expect(app.figure("Switches")).toHaveText("96");
  await app.open("#/v1/size?gpus=64");
  await expect(app.figure("Switches")).toHaveText("1");
  await page.goBack();
  await expect(app.figure("Switches")).toHaveText("96");
});

test("Back is not undone by an answer that arrives at the same moment", async ({ app, page }) => {
  await app.open("#/v2/size?gpus=2048");
  await app.open("#/v2/size?gpus=64");
  await app.complete();
  // `popstate` comes after the URL has changed and before `hashchange`.
  await app.input("gpus").evaluate((input: HTMLInputElement) => {
    addEventListener("popstate", () => {
      input.value = "32";
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
  });
  await page.goBack();
  await expect(app.figure("Switches")).toHaveText("96");
  await expect(page).toHaveURL(/gpus=2048$/);
});

test("a bad value is marked, keeps the last result and offers a way out", async ({ app, page }) => {
  await app.open();
  await app.input("gpus").fill("<b>lots</b>");
  await expect(app.note("gpus")).toContainText('"<b>lots</b>" is not a number');
  await expect(page.locator(".body.stale")).toContainText("12,288");
  await app.input("gpus").fill("131072");
  await expect(app.note("gpus")).toContainText("the most is 65,536");
  await page.getByRole("button", { name: "Set Switch ports to 128" }).click();
  await expect(app.figure("Switches")).toHaveText("5,120");
  await expect(page.locator(".stale")).toHaveCount(0);
});

test("a damaged or newer link says what it lost and keeps the rest", async ({ app, page }) => {
  await app.open("#/v7/size?gpus=2048&radix=big&colour=red");
  await expect(app.figure("Switches")).toHaveText("96");
  for (const named of ['"v7"', '"big"', '"colour"']) await expect(page.locator(".notices")).toContainText(named);
});

test("selecting a switch shows its ports", async ({ app, page }) => {
  await app.open();
  await app.picture.selectFirstOf("Spines");
  await expect(app.block("Where the ports of spine0 lead")).toContainText("leaf0, leaf8 … leaf56");
  await expect(page).toHaveURL(/switch=spine0/);
  await app.input("switch").fill("leaf100");
  await expect(app.picture.label("leaf100")).toBeVisible();
});

test("a large design is answered in a worker, and only the latest input counts", async ({ app, page }) => {
  await app.open("#/v1/size?radix=256");
  const worker = page.waitForEvent("worker");
  await app.input("gpus").fill("1M");
  await worker;
  await app.input("gpus").fill("128k");
  await expect(app.sentence).toContainText("131,072 GPUs");
  await app.settled();
  await expect(app.figure("Logical links")).toHaveText("393,216");
});

test("exports are the command line's, and figures save as SVG", async ({ app }) => {
  await app.open("#/v1/size?gpus=1000");
  expect(await app.download("Cable list (CSV)")).toBe(cli("size", "--gpus", "1000", "--export", "cables"));
  expect(await app.download("Save SVG", app.block("Wiring"))).not.toContain("var(--");
  await app.tab("Bill");
  expect(await app.download("Bill (CSV)")).toBe(cli("size", "--gpus", "1000", "--export", "bill"));
  await app.tab("Growth");
  expect(await app.download("Save SVG", app.block("Switches per GPU"))).toContain("this design");
});

test("the chart reads out under the pointer", async ({ app, page }) => {
  await app.open();
  await app.tab("Growth");
  const chart = app.block("Switches per GPU").locator("canvas");
  await chart.hover({ position: { x: (await chart.boundingBox())!.width - 5, y: 100 } });
  await expect(page.locator(".tip:visible")).toContainText("GPUs: 65,536");
});
