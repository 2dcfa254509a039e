import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { HOST, SITE } from "./support/addresses";
import { App, cli, expect, test, TOOLS } from "./support/app";

async function hostPage(page: Page, html: string) {
  await page.goto(HOST);
  await page.setContent(html);
}

test("the iframe snippet works on another origin with the chosen inputs and theme", async ({ app, page }) => {
  await app.open("#/v1/oversubscription?uplinks=8&senders=4");
  await page.getByRole("button", { name: "Embed" }).click();
  await page.getByRole("checkbox", { name: "Uplinks" }).uncheck();
  await page.getByRole("combobox", { name: "Theme" }).selectOption("dark");
  const snippet = page.locator(".embed-panel pre").first();
  await expect(snippet).toContainText("theme=dark");
  await hostPage(page, await snippet.innerText());

  const embedded = new App(page, page.frameLocator("iframe"));
  await embedded.input("senders").fill("16");
  await expect(embedded.sentence).toContainText("each gets 25 GB/s");
  await expect(embedded.root.locator("nav, #input-uplinks")).toHaveCount(0);
  await expect(embedded.root.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(embedded.root.getByRole("link", { name: "Open in full" })).toHaveAttribute("href", /senders=16&uplinks=8$/);
});

test("a sandboxed iframe works where the site's host allows any origin", async ({ app, page }) => {
  await page.route(`${SITE}**`, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), "access-control-allow-origin": "*" } });
  });
  await hostPage(page, `<iframe sandbox="allow-scripts" src="${SITE}embed.html#/v1/size?gpus=65536"></iframe>`);
  await expect(new App(app.page, page.frameLocator("iframe")).figure("Switches")).toHaveText("5,120");
});

test("elements load on sight, fit their content, raise events and leave the host alone", async ({ app, page }) => {
  await hostPage(
    app.page,
    `<script>heard = []; addEventListener("fabricalc-result", (e) => heard.push([e.target.id, e.detail]))</script>
     <script src="${SITE}fabric-calc.js"></script>
     <fabric-calc id="a" tool="torus" dims="4" mesh inputs="dims"></fabric-calc>
     <div style="height: 4000px"></div>
     <fabric-calc id="b" link="#/v1/injection?nics-per-node=8"></fabric-calc>`,
  );
  const host = () => page.evaluate(() => [location.href, history.length, scrollY, document.styleSheets.length]);
  const heard = () => page.evaluate("heard") as Promise<[string, { result: Record<string, number> }][]>;
  const [a, b] = ["a", "b"].map((id) => new App(page, page.frameLocator(`#${id} iframe`)));
  const before = await host();

  await expect(a.sentence).toContainText("8×8×8×8 mesh");
  await expect.poll(heard).toEqual([["a", JSON.parse(cli("torus", "--dims", "4", "--mesh", "--json"))]]);
  const slack = () => a.root.locator("main").evaluate((main) => Math.abs(main.getBoundingClientRect().height - innerHeight));
  await expect.poll(slack).toBeLessThanOrEqual(1);
  await page.locator("#a").evaluate((element) => element.setAttribute("dims", "2"));
  await expect(a.sentence).toContainText("64×64 mesh");
  await a.input("dims").fill("6");
  await expect.poll(async () => (await heard()).at(-1)?.[1].result.diameter).toBe(18);
  expect(await host()).toEqual(before);
  expect((await heard()).map(([id]) => id)).not.toContain("b");

  await page.locator("#b").scrollIntoViewIfNeeded();
  await expect(b.sentence).toContainText("each GPU gets 25 GB/s");
  await expect(a.input("dims")).toHaveValue("6");
});

test("changing an attribute changes only that, and what is locked does not look as if it were not", async ({ app, page }) => {
  await hostPage(app.page, `<script src="${SITE}fabric-calc.js"></script><fabric-calc tool="torus" inputs="dims"></fabric-calc>`);
  const embedded = new App(page, page.frameLocator("iframe"));
  const set = (name: string, value: string) => page.locator("fabric-calc").evaluate((own, [name, value]) => own.setAttribute(name, value), [name, value]);
  await embedded.enter({ dims: "2" });
  await expect(embedded.root.locator("td button")).toHaveCount(0);
  await set("theme", "dark");
  await expect(embedded.root.locator("html")).toHaveAttribute("data-theme", "dark");
  await set("mesh", "");
  await set("inputs", "dims,node");
  await expect(embedded.root.locator(".notices")).toContainText('"node" is not an input of torus; did you mean nodes?');
  await expect(embedded.sentence).toContainText("64×64 mesh");

  await set("nodes", "lots");
  await expect(embedded.root.locator(".refusal")).toContainText("last good value, 4,096");

  await page.locator("fabric-calc").evaluate((own) => ["mesh", "nodes"].forEach((name) => own.removeAttribute(name)));
  await set("link", "#/v1/load?gpus=512");
  await embedded.picture.selectFirstOf("Spines");
  await expect(embedded.picture.chosen).toContainText("spine0");
  await expect(embedded.picture.chosen).not.toContainText(/fail/i);
});

test("the example lesson responds to its reader", async ({ app, page }) => {
  await app.page.goto("lesson.html");
  await page.locator("#cliff").scrollIntoViewIfNeeded();
  await new App(page, page.frameLocator("#cliff iframe")).input("senders").fill("17");
  await expect(page.locator("#progress")).toHaveText("That is the one.");
});

test("the module gives the command line's report for every tool, and readable errors", async ({ app, page }) => {
  await app.open();
  const { reports, errors } = await page.evaluate(async ([site, tools]) => {
    const { evaluate } = await import(`${site}fabricalc.js`);
    const failure = (...args: unknown[]) => {
      try {
        return evaluate(...args);
      } catch (error) {
        return error instanceof Error && error.message;
      }
    };
    return {
      reports: tools.map((tool) => evaluate(tool)),
      errors: [failure("size", { gpus: NaN }), failure("size", { radx: 8 }), failure("sise")],
    };
  }, [SITE, TOOLS] as const);
  expect(reports).toEqual(TOOLS.map((tool) => JSON.parse(cli("open", `#/${tool}`, "--json"))));
  expect(errors).toEqual([
    'gpus: "NaN" is not a number, such as 64 or 4k',
    '"radx" is not an input of size; did you mean radix?',
    '"sise" is not a tool; did you mean size?',
  ]);
});

test("the module works in Node.js", async () => {
  const script = `import { evaluate, open } from "${pathToFileURL("dist/fabricalc.js")}";
    const { link } = evaluate("placement", { rails: 2 }, [{ name: "ranks", content: "0 a 0\\n1 b 1" }]);
    console.log(open(link).result.cross_rail);`;
  const { spawnSync } = await import("node:child_process");
  expect(spawnSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" }).stdout).toContain("2");
});
