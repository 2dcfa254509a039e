import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "./support/app";

const TOPOLOGY = readFileSync("crates/tools/src/check/samples/two-islands.txt", "utf8");

test("a report that the real probe wrote shows its slow direction", async ({ app }, { outputDir }) => {
  test.skip(process.platform !== "linux", "the stand-in driver is loaded through LD_LIBRARY_PATH");
  mkdirSync(outputDir, { recursive: true });
  symlinkSync(`${process.env.BINARIES}/libstand_in_driver.so`, `${outputDir}/libcuda.so`);
  const PATH = `${resolve("crates/stand-in-driver/bin")}:${process.env.PATH}`;
  const env = { PATH, LD_LIBRARY_PATH: outputDir, STAND_IN_SLOW: "1-2", STAND_IN_LATENCY_US: "0.1" };
  const probe = spawnSync(`${process.env.BINARIES}/peer-probe`, ["--sizes", "4KiB,256KiB"], { env, encoding: "utf8" });
  expect(probe.stderr).toContain("1 to 2 is suspect");

  await app.open();
  await app.drop({ "probe.json": probe.stdout });
  await expect(app.sentence).toContainText("1 pair is suspect: 1 to 2");
  await expect(app.block("Suspect directions")).toContainText("the reverse direction");
  await expect.poll(() => app.colouredPixels()).toBeGreaterThan(200);
});

test("a pasted topology judges a group, survives its link and goes on to the designer", async ({ app, page }) => {
  await app.open("#/v1/torus");
  await page.evaluate((text) => navigator.clipboard.writeText(text), TOPOLOGY);
  await page.keyboard.press("ControlOrMeta+V");
  await app.block("The node").locator('[data-tip="GPU0"]').click();
  await expect(app.figure("Your group")).toHaveText("accepted");
  await app.block("The node").locator('[data-tip="GPU2"]').click();
  await expect(app.block("Punch list")).toContainText("GPU0-GPU2 is cross-socket");
  await expect(page).toHaveURL(/group=0,1,2&data=/);
  await page.reload();
  await expect(app.block("Environment")).toContainText("CUDA_VISIBLE_DEVICES=0,1,2");
  await page.getByRole("button", { name: "Use this node in the designer" }).click();
  await expect(app.sentence).toContainText("4,096 GPUs in 1,024 nodes");
});

test("a bad file is named as text, and the good one is kept", async ({ app }) => {
  await app.open("#/v1/check");
  await app.drop({ "<img src=x>.txt": "hello", "topo.txt": TOPOLOGY });
  await expect(app.block("Punch list")).toContainText('"<img src=x>.txt"Not read: no capture');
  await expect(app.figure("GPUs")).toHaveText("4");
});
