import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "./support/app";
import { ibstat, writeFiles } from "./support/delivery";

test("Check opens on an invented delivery, whose list saves as CSV", async ({ app }) => {
  await app.open("#/v1/check");
  await expect(app.sentence).toContainText("An invented delivery");
  await expect(app.block("Punch list").locator(".tasks > li").first()).toContainText("node3/ibstat.txt, line 18");
  await expect(app.block("What was not checked")).toContainText("ibqueryerrors");
  expect(await app.download("Save as CSV")).toContain("1,fault,port-down,node3 mlx5_2,node3,");
});

test("a folder and its archive get one verdict", async ({ app, page }, { outputDir }) => {
  const hosts = ["gpu1", "gpu2", "gpu3"];
  writeFiles(`${outputDir}/site`, Object.fromEntries(hosts.map((host) => [`${host}/ibstat.txt`, ibstat(host === "gpu2" ? 5 : -1)])));
  execFileSync("tar", ["-czf", "site.tar.gz", "site"], { cwd: outputDir });
  for (const [button, path] of [["Choose a folder", "site"], ["Choose files", "site.tar.gz"]]) {
    await app.open("#/v1/check");
    await page.getByLabel(button).setInputFiles(`${outputDir}/${path}`);
    await expect(app.sentence).toHaveText("Reject: 1 fault to fix.");
    await expect(app.block("Punch list")).toContainText("gpu2 mlx5_5");
    await expect(app.block("What was checked")).toContainText("gpu[1,3] (2)");
    await app.button("Remove").click();
    await expect(app.sentence).toContainText("An invented delivery");
  }
});

test("what the collecting script prints is read as its host's", async ({ app }, { outputDir }) => {
  test.skip(process.platform !== "linux", "it is a shell script");
  await app.open("#/v1/check");
  const [script, bin] = [await app.download("Save collect.sh"), resolve(outputDir, "bin")];
  mkdirSync(bin, { recursive: true });
  for (const [name, prints] of Object.entries({ uname: "bee7\n", ibstat: ibstat(2), lspci: "" })) {
    writeFileSync(`${bin}/${name}`, `#!/bin/sh\ncat <<'END'\n${prints}END\n`);
    chmodSync(`${bin}/${name}`, 0o755);
  }
  await app.drop({ "job.out": execFileSync("sh", ["-c", script], { env: { PATH: `${bin}:/usr/bin:/bin` }, encoding: "utf8" }) });
  await expect(app.block("Punch list")).toContainText("bee7 mlx5_2");
});
