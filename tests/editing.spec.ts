// What was typed is kept, and what is not in force says so.

import { readFileSync } from "node:fs";
import { cli, expect, test } from "./support/app";

const TOPOLOGY = readFileSync("crates/tools/src/check/samples/two-islands.txt", "utf8");
const TWO_GPUS = "\tGPU0\tGPU1\nGPU0\t X \tNV4\nGPU1\tNV4\t X \n";

test("a typo loses no other edit, and each action says what it used in its place", async ({ app, page }) => {
  await app.open("#/v1/size");
  await app.enter({ gpus: "16384", "cable-price": "12o", "switch-price": "27500", "spares-percent": "5" });
  await app.enter({ gpus: "8192" });
  const link = "#/v1/size?gpus=8192&spares-percent=5&switch-price=27500";
  expect(await app.copyLink()).toContain(link);
  await expect(app.remark).toContainText("The link uses the last good value of Cable price ($100).");
  expect(JSON.parse(await app.download("Save scenario")).link).toBe(link);
  await expect(app.remark).toContainText("The saved scenario uses");
  await page.reload();
  await expect(app.input("cable-price")).toHaveValue("12o");
  await expect(app.sentence).toContainText("8,192 GPUs");
  await app.button("Back to $100").click();
  await expect(page.locator(".stale")).toHaveCount(0);

  await app.enter({ gpus: "8192x" });
  await app.button("Pin to compare").click();
  await expect(app.input("a-gpus")).toHaveValue("8192");
  await expect(app.remark).toContainText("The pin uses the last good value of GPUs (8,192).");
  await page.goBack();
  await expect(app.input("gpus")).toHaveValue("8192x");
  await expect(app.sentence).toContainText("8,192 GPUs");
});

test("a half-typed number is not what a typo falls back on, and Back says what it replaces", async ({ app, page }) => {
  await app.open("#/v1/size?gpus=512");
  await app.input("gpus").selectText();
  await page.keyboard.type("2o48");
  await app.button("Back to 512").click();

  await app.goTo("Predict");
  await app.enter({ gpus: "1024" });
  await page.goBack();
  await expect(app.remark).toContainText("This has replaced what you had in Size a fabric.");
  await app.button("Undo that").click();
  await expect(page).toHaveURL(/load\?gpus=1024$/);
});

test("Undo takes back a word, a preset or a reset, in whichever tool it was", async ({ app, page }) => {
  await app.open();
  await app.input("radix").fill("");
  await app.input("radix").pressSequentially("128");
  await app.enter({ preset: "dgx-b300-xdr" });
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(app.input("radix")).toHaveValue("128");
  await app.button("Reset this tool").click();
  await expect(app.input("radix")).toHaveValue("64");
  await app.goTo("Learn");
  await app.button("Undo").click();
  await expect(page).toHaveURL(/size\?radix=128&build=lean&floor=on&other-networks=on$/);
  await app.button("Undo").click();
  await expect(app.input("radix")).toHaveValue("64");
  await expect(app.button("Undo")).toBeDisabled();
  await app.button("Redo").click();
  await expect(app.input("radix")).toHaveValue("128");
});

test("a reload keeps the names of hosts, which the link does not have", async ({ app, page }) => {
  await app.open("#/v1/check");
  await app.drop({ "gpu004.txt": TOPOLOGY, "gpu005.txt": TOPOLOGY });
  await expect(app.block("Nodes")).toContainText("gpu004");
  await app.goTo("Learn");
  await page.reload();
  await app.goTo("Check");
  await expect(app.block("Nodes")).toContainText("gpu004");
  expect(cli("open", await app.copyLink())).not.toContain("gpu004");
  expect(await app.download("Save scenario")).toContain("gpu004");
});

test("pins are named cards that are edited in place, and none is lost", async ({ app, page }) => {
  await app.open("#/v1/size?gpus=256");
  await app.button("Pin to compare").click();
  await app.button("Pin the current design").click();
  await expect(app.remark).toContainText("pinned already, as Design A");
  for (const [letter, gpus] of [["b", 128], ["c", 64], ["d", 512]]) await app.enter({ [letter]: `#/v1/size?gpus=${gpus}` });
  await app.enter({ "a-name": "Lab", "b-oversubscription": "3:1", "d-gpus": "1M" });
  await expect(app.sentence).toContainText("Against Lab, B, with 128 GPUs");
  await expect(app.block("Inputs that differ")).toContainText("3:1");
  await expect(page.getByRole("group", { name: "Design D" })).toContainText("Left out: it cannot be built");

  await app.enter({ "c-radix": "32", "c-preset": "dgx-b300-xdr", "c-gpus": "10z4" });
  await app.enter({ "c-preset": "custom", "c-oversubscription": "2" });
  await expect(app.note("c-gpus")).toContainText('"10z4" is not');
  expect(decodeURIComponent(await app.copyLink())).toContain("c=#/v1/size?gpus=64&radix=32&oversubscription=2");
  await expect(app.remark).toContainText("last good value of GPUs in Design C");

  await app.goTo("Size a fabric");
  await app.enter({ gpus: "1024" });
  await app.button("Pin to compare").click();
  await expect(app.remark).toContainText("Not pinned: there is room for 4 designs");
  await app.button("Remove Design D").click();
  await app.button("Pin the current design").click();
  await expect(app.input("d-gpus")).toHaveValue("1024");
});

test("the field that was changed is marked, in the form's own words", async ({ app, page }) => {
  await app.open();
  await app.enter({ tiers: "2" });
  await expect(page.locator("[aria-invalid]")).toHaveId("input-tiers");
  await app.button("Set GPUs to 2048").click();
  await expect(app.figure("Switches")).toHaveText("96");
  await app.enter({ gpus: "lots" });
  const firstLetter = await app.note("gpus").locator(".problem").evaluate((own) => getComputedStyle(own, "::first-letter").textTransform);
  expect(firstLetter).toBe("none");
});

test("a refused export says why beside its button", async ({ app }) => {
  await app.open();
  await app.tab("Hand-over");
  await app.button("Slurm blocks").click();
  const reason = app.block("For operators").getByRole("alert");
  await expect(reason).toHaveText(/^Not exported: Slurm blocks need a scale-up domain/);
  await expect(reason).toBeInViewport();
});

test("a stale input gives way, and one that a file replaces is closed", async ({ app, page }) => {
  await app.open("#/v1/check");
  await app.drop({ "four.txt": TOPOLOGY });
  await app.enter({ group: "2-3" });
  await app.button("Remove").click();
  await expect(app.remark).toContainText("Cleared with the files: Group of GPUs 2-3.");
  await app.drop({ "two.txt": TWO_GPUS });
  await expect(app.figure("GPUs")).toHaveText("2");

  await app.open("#/v1/load?fail=spine100");
  await app.drop({ "fabric.txt": cli("size", "--gpus", "128", "--export", "ibnetdiscover") });
  await expect(page.locator(".refusal")).toContainText("Failed parts is not in force");
  await expect(page.locator(".stale")).toHaveCount(0);
  await expect(app.input("gpus")).toBeDisabled();
  await expect(app.note("gpus")).toContainText("Not used: the captured fabric decides.");
});

test("a slider in Torus takes over from a row that was chosen", async ({ app, page }) => {
  await app.open("#/v1/torus?shape=8x16x32");
  await expect(app.note("nodes")).toContainText("Not used: the sides decide.");
  await page.getByLabel("Nodes slider").press("ArrowLeft");
  await expect(app.sentence).toContainText("12×12×12");
});

test("a pasted link opens, and one that has lost its file gives no answer", async ({ app, page }) => {
  await app.open("#/v1/torus");
  await page.evaluate((text) => navigator.clipboard.writeText(text), "https://example.org/a/#/v1/load?gpus=512&data=eNpL");
  await page.keyboard.press("ControlOrMeta+V");
  await expect(page.locator(".refusal")).toContainText("damaged or cut short");
  await expect(app.sentence).toBeEmpty();
  await app.button("Go on without the files").click();
  await expect(app.hardware).toContainText("512 GPUs");
});
