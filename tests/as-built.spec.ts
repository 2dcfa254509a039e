import { cli, expect, test } from "./support/app";

/** Takes the cable on a switch's port out of an ibnetdiscover file, at both ends. */
function unplug(text: string, name: string, port: number) {
  const records = text.split("\n\n").map((record) => record.split("\n"));
  const recordOf = (quoted: string) => records.find((lines) => lines.some((line) => /^(Switch|Ca)/.test(line) && line.includes(quoted)))!;
  const takeLine = (lines: string[], port: string) => lines.splice(lines.findIndex((line) => line.startsWith(`[${port}]`)), 1)[0];
  const [, peer, peerPort] = takeLine(recordOf(`"${name}"`), `${port}`).match(/("[^"]+")\[(\d+)\]/)!;
  takeLine(recordOf(peer), peerPort);
  return records.map((lines) => lines.join("\n")).join("\n\n");
}

test("cables taken out of a design's export are reported missing", async ({ app, page }) => {
  await app.open("#/v1/size?gpus=512");
  await app.tab("Hand-over");
  let text = await app.download("ibnetdiscover");
  // 16 leaves and 8 spines: a leaf's first 32 ports go to nodes, and the rest to each spine in fours.
  for (const [leaf, port] of [["leaf0", 33], ["leaf9", 64], ["leaf2", 6]] as const) text = unplug(text, leaf, port);

  await app.drop({ "fabric.txt": text });
  await expect(app.sentence).toContainText("511 host links on 16 leaves and 8 spines");
  await expect(app.block("Every leaf").locator('[data-tip="leaf9: 32 down, 31 up"]')).toBeVisible();
  await page.getByRole("button", { name: "Use the current design" }).click();
  await expect(app.sentence).toContainText("Reject: 3 faults to fix.");
  for (const [place, peer] of [["leaf0", "spine0"], ["leaf9", "spine7"], ["node5 mlx5_2", "leaf2"]]) {
    const item = app.block("Punch list").getByRole("listitem").filter({ hasText: place }).first();
    await expect(item).toContainText(`The design has a cable from here to ${peer}`);
  }

  await expect(page).toHaveURL(/design=.*data=/);
  await page.reload();
  await expect(app.figure("Missing cables")).toHaveText("3");
});

test("the invented fabric shows its missing leaf", async ({ app }) => {
  await app.open("#/v1/check?sample=missing-leaf");
  await expect(app.block("Every leaf").locator('[data-tip="No leaf serves rail 2 of block 1"]')).toBeVisible();
});

test("a captured fabric goes on from the check to load and to paths", async ({ app, page }) => {
  await app.open("#/v1/size?gpus=384&oversubscription=3");
  await app.drop({ "fabric.txt": cli("size", "--gpus", "384", "--oversubscription", "3", "--export", "ibnetdiscover") });
  await page.getByRole("button", { name: "Put traffic on it" }).click();
  // 16 uplinks carry 48 endpoints' traffic to 336 of their 383 peers.
  await expect(app.figure("Throughput")).toHaveText("38%");
  await page.getByRole("link", { name: "Paths" }).click();
  await expect(app.finding("the captured fabric")).toBeVisible();
});
