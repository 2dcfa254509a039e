// The page as a user sees it. Every test also fails on a script error or a request to another origin.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test as base, expect, type FrameLocator, type Page } from "@playwright/test";
import { HOST, SITE } from "./addresses";
import { Picture } from "./picture";

export { expect };

export class App {
  constructor(
    readonly page: Page,
    readonly root: Page | FrameLocator = page,
  ) {}

  async open(link = "") {
    await this.page.goto(`./${link}`);
    await this.settled();
  }

  async settled() {
    await expect(this.root.locator(".body[aria-busy=false]")).toBeAttached();
  }

  /** The designer's further tabs come with the engine, and Print waits for them. */
  async complete() {
    await this.settled();
    await expect(this.button("Print")).toBeEnabled();
  }

  get sentence() {
    return this.root.locator(".sentence");
  }

  get hardware() {
    return this.root.locator(".hardware");
  }

  /** Follows links of the navigation, by their names. */
  async goTo(...names: string[]) {
    for (const name of names) await this.page.locator("nav").getByRole("link", { name, exact: true }).click();
    await this.settled();
  }

  /** The worst finding is in the headline, and the others are below the key figures. */
  finding(text: string) {
    return this.root.locator(":is(.verdict, .body) .findings li", { hasText: text });
  }

  get remark() {
    return this.root.locator(".remark");
  }

  button(name: string) {
    return this.root.getByRole("button", { name, exact: true });
  }

  /** Opens a tab of the answer. */
  tab(name: string) {
    return this.root.locator(".tabs").getByRole("button", { name, exact: true }).click();
  }

  /** Gives inputs in turn, unfolding them if need be. */
  async enter(inputs: Record<string, string>) {
    for (const [key, text] of Object.entries(inputs)) {
      const input = this.input(key);
      const tag = await input.evaluate((own) => (own.closest("details")?.setAttribute("open", ""), own.tagName));
      await input.focus();
      await (tag === "SELECT" ? input.selectOption(text) : input.fill(text));
      await this.settled();
    }
  }

  input(key: string) {
    return this.root.locator(`#input-${key}`);
  }

  note(key: string) {
    return this.root.locator(`#note-${key}`);
  }

  figure(label: string) {
    return this.root.locator(".key-figures > div", { has: this.root.locator("dt", { hasText: label }) }).locator(".value");
  }

  block(title: string | RegExp) {
    return this.root.locator("section.block", { has: this.root.getByRole("heading", { name: title }) });
  }

  get picture() {
    return new Picture(this.page, this.root.locator(".picture"));
  }

  async copyLink() {
    await this.page.getByRole("button", { name: "Copy link" }).click();
    await expect(this.page.getByRole("button", { name: "Copied" })).toBeVisible();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async download(button: string, within = this.root.locator("body")) {
    const started = this.page.waitForEvent("download");
    await within.getByRole("button", { name: button }).click();
    return readFileSync(await (await started).path(), "utf8");
  }

  async report() {
    await this.settled();
    return JSON.parse(await this.download("Save report (JSON)"));
  }

  /** How many pixels of the first chart are coloured, not grey. */
  colouredPixels() {
    return this.root.locator("canvas").first().evaluate((canvas: HTMLCanvasElement) => {
      const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((red, i) => i % 4 === 0 && Math.abs(red - data[i + 2]) > 60).length;
    });
  }

  /** Drops files on the page, as from a file manager. */
  async drop(files: Record<string, string>) {
    await this.root.locator("body").evaluate((body, files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
      body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, files);
  }
}

export const test = base.extend<{ app: App }>({
  app: async ({ page }, use) => {
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) problems.push(message.text());
    });
    page.on("request", (request) => {
      if (![SITE, HOST, "blob:"].some((start) => request.url().startsWith(start))) problems.push(request.url());
    });
    await use(new App(page));
    expect(problems).toEqual([]);
  },
});

/** What the command line prints. */
export function cli(...args: string[]) {
  return spawnSync(`${process.env.BINARIES}/fabricalc`, args, { encoding: "utf8", maxBuffer: 1 << 28 }).stdout;
}

/** Every tool, as the command line lists them. */
export const TOOLS = [...cli("--help").matchAll(/^ {2}([a-z][a-z-]+) {2}/gm)]
  .map((match) => match[1])
  .filter((name) => name !== "open" && name !== "help");
