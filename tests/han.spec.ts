import { App, expect, test } from "./support/app";

const SHADOWED = `# tuned on secret-host
1
gather 1
  2 1
    1 3
      0 tuned
      4096 basic
      4096 han
`;

test("a dropped file's shadowed rule is explained, and comes back from the link", async ({ app, page, browser }) => {
  await app.open("#/v1/han");
  await app.drop({ "site.rules": SHADOWED });
  await expect(app.finding("Line 7: the rule from 4096 is never used")).toBeVisible();
  await expect(app.finding("shadowed by the one from 4096 on line 8")).toBeVisible();
  await expect(app.sentence).toContainText("gather of 1 GiB on 512 ranks gets han from line 8");
  await expect(app.block("Decision map")).toContainText("4 KiB");
  await app.input("bytes").fill("4095");
  await expect(app.sentence).toContainText("gets tuned from line 6");
  await expect(app.block("What decided")).toContainText("0 tuned");
  await expect(page).toHaveURL(/bytes=4095&data=/);
  await page.reload();
  await expect(app.input("files")).toHaveValue(SHADOWED);

  const colleague = new App(await (await browser.newContext()).newPage());
  await colleague.page.goto(page.url());
  await expect(colleague.input("files")).toHaveValue(/^#\n1\ngather 1/);
  await expect(colleague.finding("Line 7")).toBeVisible();
});

test("with no file, one is generated and can be saved", async ({ app }) => {
  await app.open("#/v1/han");
  await expect(app.figure("Component")).toHaveText("han");
  await expect(app.block("Flags for mpirun")).toContainText("coll_han_dynamic_rules_filename han.rules");
  expect(await app.download("Save han.rules")).toContain("1073741824 han @simple");
});
