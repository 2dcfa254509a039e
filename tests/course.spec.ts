import AxeBuilder from "@axe-core/playwright";
import { App, expect, test } from "./support/app";
import { builtSite } from "./support/static-host";

const PAGES = [...builtSite().keys()].filter((path) => /^course.*\.html$/.test(path)).sort();

for (const [nth, name] of PAGES.entries()) {
  test(`${name} passes axe-core and fits a phone, with every figure live`, async ({ app: { page } }) => {
    await page.emulateMedia({ colorScheme: nth % 2 ? "dark" : "light", reducedMotion: "reduce" });
    await page.setViewportSize({ width: 390, height: 800 });
    await page.goto(name);
    for (const element of await page.locator("fabric-calc").all()) {
      await element.scrollIntoViewIfNeeded();
      const figure = new App(page, element.frameLocator("iframe"));
      await figure.settled();
      if (await element.getAttribute("task")) await expect(figure.root.locator(".outcomes li, .asking:visible").first()).toBeVisible();
      await expect(figure.root.locator(".notices, .refusal, .solved, .picture:not(:has(.view svg))")).toHaveCount(0);
      expect(await figure.root.locator("html").evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  });
}

test("the course is reached from Learn, and keeps count of what is solved", async ({ app, page }) => {
  await app.open("#/v2/torus");
  await page.getByRole("link", { name: "Take the course" }).click();
  await expect(page.locator(".lessons li")).toHaveCount(8);
  await page.getByRole("link", { name: "Torus against fat-tree" }).click();
  await page.locator("#shapes-1").scrollIntoViewIfNeeded();
  await new App(page, page.frameLocator("#shapes-1 iframe")).input("dims").fill("4");
  await expect(page.getByText("Each further dimension costs")).toBeVisible();
  await page.getByRole("link", { name: "All lessons" }).click();
  await expect(page.locator(".lessons")).toContainText("1 of 2 solved");
});
