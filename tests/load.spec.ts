import { App, expect, test } from "./support/app";

test("a failed spine lowers throughput, leaves a path, and both come back from the link", async ({ app, page, browser }) => {
  await app.open();
  await page.getByRole("link", { name: "Predict" }).click();
  await expect(app.figure("Throughput")).toHaveText("100%");
  await app.picture.selectFirstOf("Spines");
  await expect(app.figure("Throughput")).toHaveText("88.2%");
  const loadLink = await app.copyLink();

  await page.getByRole("link", { name: "Paths" }).click();
  await page.getByRole("button", { name: "same rail" }).click();
  await expect(app.figure("Switch paths")).toHaveText("7");
  await app.picture.find("spine1");
  await expect(app.picture.chosen).toContainText("on a shortest path");

  const colleague = new App(await (await browser.newContext()).newPage());
  await colleague.page.goto(await app.copyLink());
  await expect(colleague.figure("Link paths")).toHaveText("112");
  await colleague.page.goto(loadLink);
  await expect(colleague.figure("Throughput")).toHaveText("88.2%");
  await expect(colleague.figure("Paths left")).toHaveText("112");
});

test("hiding a layer changes the drawing and not the paths", async ({ app }) => {
  await app.open("#/v1/paths?to=node1:1");
  await expect(app.picture.label("Cores")).toBeVisible();
  await app.input("hide").selectOption("cores");
  await expect(app.picture.label("Cores")).toHaveCount(0);
  await expect(app.figure("Switch paths")).toHaveText("64");
});

test("the designer's fabric is the one that training uses, and a ranked layout can be taken", async ({ app, page }) => {
  await app.open("#/v1/size?gpus=1024&preset=dgx-b200");
  await page.getByRole("link", { name: "Predict" }).click();
  await page.getByRole("link", { name: "Training" }).click();
  await expect(app.sentence).toContainText(/on 1,024 GPUs.*to 3:1 saves 16 switches/);
  await expect(app.input("gpu")).toHaveValue("B200");
  const best = app.block("The quickest layouts").locator("tbody tr").first();
  await best.getByRole("button").click();
  await expect(best).toContainText("100%");
});

test("inference changes its winner with the link", async ({ app }) => {
  await app.open("#/v2/inference?tpot-slo-ms=20");
  await expect(app.sentence).toContainText("disaggregated serving wins");
  await app.input("kv-link-gbps").fill("10G");
  await app.input("tpot-slo-ms").fill("50");
  await expect(app.sentence).toContainText(", aggregated serving wins");
});
