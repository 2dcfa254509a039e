import { App, expect, test } from "./support/app";

test("pinned designs stand side by side with their differences marked, and the link carries them", async ({ app, page, browser }) => {
  await app.open("#/v1/size?gpus=3072");
  await page.getByRole("button", { name: "Pin to compare" }).click();
  await page.getByRole("link", { name: "Size a fabric" }).click();
  await app.input("oversubscription").fill("3:1");
  await page.getByRole("button", { name: "Pin to compare" }).click();
  await expect(app.sentence).toContainText(/Against A, B costs [\d.]+% less/);

  const colleague = new App(await (await browser.newContext()).newPage());
  await colleague.page.goto(await app.copyLink());
  const marked = colleague.block("Side by side").locator(".stands-out");
  await expect(marked.filter({ hasText: "Leaves" })).toContainText("64 (−33.3%)");
  await expect(marked.filter({ hasText: "GPUs" })).toHaveCount(0);
  await expect(colleague.block("Inputs that differ").locator("tbody tr")).toHaveCount(1);
});

test("a saved scenario opens again, by the button or by dropping it", async ({ app, page }) => {
  await app.open("#/v1/load?gpus=2048&fail=spine3");
  const saved = await app.download("Save scenario");
  const report = await app.report();
  await app.open("#/v1/torus");
  await page.getByLabel("Open scenario").setInputFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from(saved) });
  await expect(app.input("fail")).toHaveValue("spine3");
  await app.input("fail").fill("");
  await app.drop({ "a.json": saved });
  await expect(app.input("fail")).toHaveValue("spine3");
  expect(await app.report()).toEqual(report);
});

test("the printed page is the review document", async ({ app, page }) => {
  await app.open("#/v1/size?gpus=1001");
  await page.emulateMedia({ media: "print" });
  for (const title of ["Wiring", "Bill of materials", "What this leaves out", "Inputs", "The basis of each figure"]) {
    await expect(page.getByRole("heading", { name: title })).toBeVisible();
  }
  await expect(app.finding("Rounded up")).toBeVisible();
  await expect(page.locator(".printed")).toContainText("#/v1/size?gpus=1001");
  await expect(page.getByRole("button")).toHaveCount(0);
});

test("the other tools survive a reload and a saved scenario", async ({ app, page, browser }) => {
  await app.open("#/v1/size?gpus=2048&switch-price=50000");
  await page.getByRole("link", { name: "Learn" }).click();
  await page.reload();
  const saved = await app.download("Save scenario");
  const colleague = new App(await (await browser.newContext()).newPage());
  await colleague.page.goto(page.url());
  await colleague.settled();
  await colleague.drop({ "a.json": saved });
  await expect(colleague.button("Undo")).toBeEnabled();
  for (const each of [app, colleague]) {
    await each.page.getByRole("link", { name: "Design", exact: true }).click();
    await expect(each.input("switch-price")).toHaveValue("50000");
  }
});
