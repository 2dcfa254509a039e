// The cluster that is sized is the one that every other tool answers for.

import { type App, cli, expect, test } from "./support/app";

const TABS = [
  ["Design", "Compare designs"],
  ["Predict", "Load and failures"],
  ["Predict", "Paths"],
  ["Predict", "Training"],
  ["Predict", "Reliability"],
  ["Predict", "Inference"],
  ["Predict", "Collectives"],
  ["Predict", "Open MPI rules"],
  ["Check"],
];

async function expectOnEveryTab(app: App, hardware: string) {
  for (const names of TABS) {
    await app.goTo(...names);
    await expect(app.hardware, names.join(", ")).toContainText(hardware);
  }
}

test("each preset is the hardware of every tab", async ({ app }) => {
  test.slow();
  await app.open("#/v1/size?gpus=576");
  const presets = await app.input("preset").locator("option").evaluateAll((all) => all.map((each) => each.getAttribute("value")!));
  expect(presets).toContain("gb200-nvl72");
  for (const preset of presets) {
    await app.goTo("Design", "Size a fabric");
    await app.input("preset").selectOption(preset);
    const { hardware } = JSON.parse(cli("size", "--gpus", "576", "--preset", preset, "--json")).result;
    await expect(app.hardware).toContainText(hardware);
    await expectOnEveryTab(app, hardware);
  }
});

test("the form shows the GPU in use, an edit changes it everywhere, and a new preset replaces it", async ({ app }) => {
  await app.open("#/v1/size?gpus=2048&preset=dgx-b200");
  await app.goTo("Predict", "Collectives");
  await expect(app.input("gpu")).toHaveValue("B200");
  await expect(app.input("nodes")).toHaveAttribute("placeholder", "auto: 256");
  await app.input("gpu").selectOption("H200");
  await expectOnEveryTab(app, "256 nodes of 8 H200");
  await app.goTo("Design", "Size a fabric");
  await expect(app.note("preset")).toContainText("Changed from it: GPU.");
  await app.input("preset").selectOption("dgx-h100");
  await expectOnEveryTab(app, "256 nodes of 8 H100");
});

test("trying other hardware from a lesson leaves the cluster as it was", async ({ app, page }) => {
  await app.open("#/v1/size?gpus=1152&preset=gb200-nvl72");
  await app.goTo("Learn", "All-reduce");
  await page.getByRole("button", { name: "Predict it on real hardware" }).click();
  await expect(app.hardware).toContainText("64 nodes of 8 H100");
  await app.goTo("Training");
  await page.goBack();
  await expect(app.hardware).toContainText("64 nodes of 8 H100");
  await app.goTo("Design");
  await expect(app.hardware).toContainText("288 nodes of 4 GB200");
});

test("a captured fabric follows into Training, and a tool that cannot use it says so", async ({ app, page }) => {
  await app.open("#/v1/load");
  await app.drop({ "fabric.txt": cli("size", "--gpus", "256", "--export", "ibnetdiscover") });
  await expect(app.hardware).toContainText("The captured fabric, taken as 256 GPUs");
  await app.goTo("Training");
  await expect(app.hardware).toContainText("The captured fabric, taken as 256 GPUs");
  await app.goTo("Collectives");
  await expect(page.locator(".notices")).toContainText("Collectives does not use the captured fabric");
});
