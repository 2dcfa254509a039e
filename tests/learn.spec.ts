import { App, expect, test } from "./support/app";

const lessons = [
  { tool: "torus", slider: "Dimensions", before: "16×16×16 torus is 24 hops", after: "8×8×8×8 torus is 16 hops" },
  { tool: "fat-tree", slider: "Oversubscription", before: "6 links apart, with 100%", after: "6 links apart, with 66.7%" },
  { tool: "allreduce", slider: "Nodes", before: "89.75 ms against 108.8 ms", after: "90.22 ms against 112 ms" },
  { tool: "oversubscription", slider: "Uplinks", before: "Exposed", after: "Safe" },
  { tool: "placement", slider: "Nodes", before: "64 of the ring's 512", after: "65 of the ring's 520" },
  { tool: "staging", slider: "Wire rate", before: "and exactly as long", after: "and 1.1× as long" },
  { tool: "injection", slider: "NICs per node", before: "3.125 GB/s", after: "6.25 GB/s" },
];

for (const { tool, slider, before, after } of lessons) {
  test(`${tool}: a slider moves the answer`, async ({ app, page }) => {
    await app.open(`#/v1/${tool}`);
    await expect(app.sentence).toContainText(before);
    await expect(page.locator(".figure").first()).toBeVisible();
    await page.getByRole("slider", { name: `${slider} slider`, exact: true }).press("ArrowRight");
    await expect(app.sentence).toContainText(after);
  });
}

test("changing tool adds a history entry and loses nothing", async ({ app, page }) => {
  await app.open();
  await app.input("gpus").fill("2k");
  await page.getByRole("link", { name: "Learn" }).click();
  await app.input("dims").fill("4");
  await page.goBack();
  await expect(app.input("gpus")).toHaveValue("2k");
  await page.getByRole("link", { name: "Learn" }).click();
  await expect(app.input("dims")).toHaveValue("4");
});

test("a fat-tree opens in the designer", async ({ app, page }) => {
  await app.open("#/v1/fat-tree?nodes=648&radix=36&levels=2");
  await page.getByRole("button", { name: "Open this in the designer" }).click();
  await expect(app.figure("Switches")).toHaveText("54");
});

test("a typed rank list is scored and comes back from the link", async ({ app, page, browser }) => {
  await app.open("#/v1/placement");
  await app.input("files").fill("0 secret 0\n1 other 0\n2 secret 1\n3 other 1");
  await expect(app.sentence).toContainText("The listed mapping puts 4 of the ring's 4 links on the fabric and 2 across");
  await expect(page).toHaveURL(/data=/);
  const colleague = new App(await (await browser.newContext()).newPage());
  await colleague.page.goto(page.url());
  await expect(colleague.input("files")).toHaveValue(/^0 node0 0\n1 node1 0/);
});

test("the URL catches up with a slider that moves faster than it may be rewritten", async ({ app, page }) => {
  await app.open("#/v1/staging");
  await page.getByRole("slider", { name: "PCIe rate slider" }).evaluate(async (slider: HTMLInputElement) => {
    for (let stop = 0; stop < 60; stop++) {
      slider.value = String(stop);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise(requestAnimationFrame);
    }
  });
  await expect(page).toHaveURL(/pcie-gbs=60$/);
});
