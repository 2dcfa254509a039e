// The explorable picture as a user sees it.

import type { Locator, Page } from "@playwright/test";

export class Picture {
  constructor(
    readonly page: Page,
    readonly root: Locator,
  ) {}

  get view() {
    return this.root.getByRole("application");
  }

  /** What is said of the selected thing, with its buttons. */
  get chosen() {
    return this.root.locator(".chosen");
  }

  get caption() {
    return this.root.locator(".phase");
  }

  label(text: string | RegExp) {
    return this.view.getByText(text, { exact: true });
  }

  button(name: string) {
    return this.root.getByRole("button", { name, exact: true });
  }

  async find(text: string) {
    const search = this.root.getByLabel("Find a device");
    await search.fill(text);
    await search.press("Enter");
  }

  /** Where the first device of a row is on the screen, beside the row's title. */
  async firstOf(row: string) {
    await this.label(row).waitFor();
    await this.view.evaluate((view) => view.scrollIntoView({ block: "center" }));
    const [view, title] = [(await this.view.boundingBox())!, (await this.label(row).boundingBox())!];
    return { x: view.x + 59, y: title.y + 4 };
  }

  async selectFirstOf(row: string) {
    const { x, y } = await this.firstOf(row);
    await this.page.mouse.click(x, y);
  }

  /** The lines of its table. */
  async table() {
    await this.root.locator("details").evaluate((details) => details.setAttribute("open", ""));
    return this.root.locator("tbody");
  }
}
