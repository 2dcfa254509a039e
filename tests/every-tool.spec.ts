// What holds for every tool, present and future.

import AxeBuilder from "@axe-core/playwright";
import { cli, expect, test, TOOLS } from "./support/app";

for (const tool of TOOLS) {
  test(`${tool}: the page gives the command line's report, passes axe-core in both themes and fits a phone`, async ({ app, page }) => {
    await app.open(`#/${tool}`);
    // Only the page opens Check on a sample.
    const link = tool === "check" ? "#/v1/check?sample=delivery" : `#/${tool}`;
    expect(await app.report()).toEqual(JSON.parse(cli("open", link, "--json")));
    await expect(page.locator(".picture:not(:has(.view svg))")).toHaveCount(0);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await page.emulateMedia({ colorScheme: "dark" });
    await page.setViewportSize({ width: 390, height: 800 });
    await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
}
