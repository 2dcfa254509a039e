import AxeBuilder from "@axe-core/playwright";
import { App, cli, expect, test } from "./support/app";

const TABS = ["Wiring", "Bill", "Floor", "Other networks", "Growth", "Price list", "Hand-over"];

test("the page opens with everything on, and the other tools build the same fabric", async ({ app }) => {
  await app.open();
  await app.enter({ gpus: "72" });
  await expect(app.figure("Switches")).toHaveText("5");
  const { result } = await app.report();
  expect(result.total_cost_usd).toBeGreaterThan(result.cost_usd);
  expect(result.floor.racks).toBeGreaterThan(2);
  await app.goTo("Predict");
  expect((await app.report()).input).toMatchObject({ gpus: 72, build: "lean" });
});

test("selecting a rack shows it and its cables, and its link opens on the floor", async ({ app, browser }) => {
  await app.open();
  await app.tab("Floor");
  await app.block("Floor plan").locator('[data-value="B05"]').click();
  await expect(app.block("Rack elevation")).toContainText("B05");
  await expect(app.block("Where its cables go")).toContainText("From rack B05");

  const colleague = new App(await (await browser.newContext()).newPage());
  await colleague.page.goto(await app.copyLink());
  await expect(colleague.block("Rack elevation")).toContainText("B05");
});

test("the open tab is in the URL, and comes back from a link, a reload and another tool", async ({ app, page, browser }) => {
  await app.open("#/v1/size?gpus=64");
  await app.tab("Other networks");
  await expect(page).toHaveURL(/gpus=64&tab=other-networks$/);
  const link = await app.copyLink();
  expect(JSON.parse(cli("open", link, "--json"))).toEqual(await app.report());

  const colleague = new App(await (await browser.newContext()).newPage());
  await colleague.page.goto(link);
  await expect(colleague.button("Other networks")).toHaveAttribute("aria-pressed", "true");
  await page.reload();
  await app.goTo("Predict");
  await expect(page).not.toHaveURL(/tab=/);
  await app.goTo("Design");
  await expect(app.button("Other networks")).toHaveAttribute("aria-pressed", "true");
  await app.tab("Wiring");
  await expect(page).toHaveURL(/gpus=64$/);
});

test("prices are typed into the table, saved and loaded again, and a typo loses nothing", async ({ app, page }) => {
  await app.open("#/v2/size?gpus=32&floor=on&spares-percent=0");
  const cost = async () => (await app.report()).result.cost_usd;
  const listed = await cost();
  await app.tab("Price list");
  await page.getByLabel("Price of QM9700").fill("$30,555");
  await page.keyboard.press("Tab");
  await expect(page.getByLabel("Price of QM9790")).toBeFocused();
  expect(await cost()).toBe(listed - 4000);

  await page.getByLabel("Price of MCP7Y00").fill("3oo");
  await page.keyboard.press("Enter");
  await expect(app.note("prices")).toContainText('"3oo"');
  await page.getByLabel("Price of MCP7Y00").fill("");
  await page.keyboard.press("Enter");
  expect(await cost()).toBe(listed - 4000);

  await page.getByText("Add a part of your own").click();
  const form = page.locator(".adding");
  const figures = { Part: "<b>Y</b>", "Price, $": "100", "Ports, or links": "2", "Gb/s of each": "400", "Reach, m": "3" };
  for (const [label, text] of Object.entries(figures)) await form.getByLabel(label, { exact: true }).fill(text);
  await form.getByLabel("Kind").selectOption("passive-copper");
  await form.getByLabel("Fits").selectOption("splitter");
  await app.button("Add").click();
  await expect(page.getByLabel("Price of <b>Y</b>")).toHaveValue("100");
  expect(await cost()).toBe(listed - 4000 - 16 * 200);

  const saved = await app.download("Save (CSV)");
  await app.open("#/v2/size?gpus=32&floor=on&spares-percent=0&years=3");
  await app.drop({ "prices.csv": saved });
  await expect(page.locator(".notices")).toContainText("in 2 parts");
  expect(await cost()).toBe(listed - 4000 - 16 * 200);
});

test("the hand-over files are the command line's", async ({ app }) => {
  await app.open("#/v2/size?gpus=200&floor=on&grow-to=512&phase=2&node-names=gpu{n:3}");
  const flags = ["size", "--gpus", "200", "--floor", "--grow-to", "512", "--phase", "2", "--node-names", "gpu{n:3}"];
  for (const [button, format] of [["Cable schedule", "cables"], ["Labels", "labels"], ["Kueue", "kueue"]]) {
    expect(await app.download(button)).toBe(cli(...flags, "--export", format));
  }
  expect(await app.download("NetBox")).toMatch(/^PK/);
});

test("the review document has the floor, the phases and the total over the years", async ({ app, page }) => {
  await app.open("#/v2/size?gpus=512&floor=on&other-networks=on&grow-to=1024&years=3");
  await page.emulateMedia({ media: "print" });
  for (const title of ["Floor plan", "Phases", "Networks"]) {
    await expect(page.getByRole("heading", { name: title, exact: true })).toBeVisible();
  }
  await expect(app.block("Floor plan").locator("svg")).toBeVisible();
  await expect(app.block("Over the years")).toContainText("Total over 3 years");
  await expect(app.block("Switches per GPU").locator("canvas")).toBeVisible();
  expect(await app.colouredPixels()).toBeGreaterThan(500);
});

test("every tab is accessible and fits a phone", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open("#/v2/size?gpus=600&build=lean&floor=on&other-networks=on&grow-to=2048");
  for (const tab of TABS) {
    await app.tab(tab);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), tab).toBeLessThanOrEqual(390);
    expect((await new AxeBuilder({ page }).include(".body").analyze()).violations, tab).toEqual([]);
  }
});
