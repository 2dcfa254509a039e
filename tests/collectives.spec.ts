import { expect, test } from "./support/app";

/** An invented all-reduce on four nodes of eight H100, which levels off at `busbw` GB/s. */
function log(busbw: number) {
  const lines = ["# Collective test starting: all_reduce_perf"];
  for (let rank = 0; rank < 32; rank++) {
    lines.push(`#  Rank ${rank} Group 0 Pid 1 on secret${rank >> 3} device ${rank % 8} [0x1b] NVIDIA H100 80GB HBM3`);
  }
  for (let bytes = 8; bytes <= 2 ** 33; bytes *= 2) {
    const time = 40 + (bytes * 1.9375) / busbw / 1e3;
    const half = [time, bytes / time / 1e3, (bytes * 1.9375) / time / 1e3].map((value) => value.toFixed(2)).join(" ");
    lines.push(`${bytes} ${bytes / 4} float sum -1 ${half} 0 ${half} 0`);
  }
  return lines.join("\n");
}

test("a dropped slow log is explained, once its hardware is given", async ({ app, page }) => {
  await app.open("#/v1/check");
  await app.drop({ "slow.txt": log(48) });
  await expect(app.sentence).toContainText("give the network, the NICs per node and the NIC rate");

  await expect(app.input("network")).toBeVisible();
  await app.input("network").selectOption("infiniband");
  await app.input("nics-per-node").fill("8");
  await app.input("nic-gbps").fill("400");
  await expect(app.sentence).toContainText("Likeliest cause: Only one NIC in use");
  await expect(app.block("Likely causes")).toContainText("1 of the 8 NICs");
  await expect(app.block("How to confirm each")).toContainText("NCCL_IB_HCA");
  await expect.poll(() => app.colouredPixels()).toBeGreaterThan(100);

  await expect(page).toHaveURL(/nic-gbps=400.*data=/);
  await page.reload();
  await expect(app.figure("Verdict")).toHaveText("slow");
  await page.getByRole("button", { name: "Predict with these rates" }).click();
  await expect(app.sentence).toContainText(/4 nodes of 8 H100: 4[78](\.\d+)? GB\/s of bus bandwidth/);
});

test("two logs are compared", async ({ app }) => {
  await app.open("#/v1/check?nics-per-node=8&nic-gbps=400&network=infiniband");
  await app.drop({ "before.txt": log(365), "after.txt": log(192) });
  await expect(app.block(/^Runs$/)).toContainText("as expected");
  await expect(app.sentence).toContainText("Only some NICs in use");
});

test("a log dropped on Collectives scales its predictions", async ({ app }) => {
  await app.open("#/v1/predict?nodes=4");
  await app.drop({ "ours.txt": log(300) });
  await expect(app.sentence).toContainText(/(29|30)\d(\.\d)? GB\/s of bus bandwidth, scaled to your run/);
  await app.button("Keep this as the measured hardware").click();
  await app.enter({ "nics-per-node": "2" });
  await expect(app.sentence).toContainText(/: \d\d(\.\d+)? GB\/s of bus bandwidth, scaled to your run/);
});

test("a prediction follows the NICs", async ({ app }) => {
  await app.open("#/v1/predict?nodes=4");
  await app.input("nics-per-node").fill("1");
  await expect(app.figure("Bus bandwidth")).toHaveText(/^4[78](\.\d+)? GB\/s$/);
  await expect(app.block("Which algorithm wins")).toContainText("T: tree");
});
