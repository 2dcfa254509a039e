// What the site does not do: run injected code, reach another origin or name the machine that built it.

import { homedir } from "node:os";
import { expect, test } from "@playwright/test";
import { HOST } from "./support/addresses";
import { builtSite } from "./support/static-host";

const FILES = builtSite();

for (const name of [...FILES.keys()].filter((path) => path.endsWith(".html"))) {
  test(`${name} enforces its content-security policy`, async ({ page }) => {
    await page.goto(name);
    const answered: string[] = [];
    page.on("response", (response) => answered.push(response.url()));
    await page.evaluate(async (elsewhere) => {
      const refused: string[] = [];
      Object.assign(window, { refused });
      addEventListener("securitypolicyviolation", (event) => refused.push(event.effectiveDirective));
      const add = (tag: string, properties: object) => document.body.append(Object.assign(document.createElement(tag), properties));
      add("script", { textContent: "document.title = 'injected'" });
      add("style", { textContent: "body { display: none }" });
      add("img", { src: elsewhere });
      add("iframe", { src: elsewhere });
      await fetch(elsewhere, { mode: "no-cors" }).catch(() => {});
    }, HOST);
    await expect
      .poll(() => page.evaluate("refused.toSorted()"))
      .toEqual(["connect-src", "frame-src", "img-src", "script-src-elem", "style-src-elem"]);
    await expect(page).not.toHaveTitle("injected");
    await expect(page.locator("body")).toBeVisible();
    expect(answered).not.toContain(HOST);
  });
}

test("the modules hold no path of the machine that built them", () => {
  const modules = [...FILES].filter(([path]) => path.endsWith(".wasm")).map(([, bytes]) => bytes.toString("latin1"));
  const folders = [`${process.cwd()}/`, `${process.env.CARGO_HOME ?? `${homedir()}/.cargo`}/`, `${homedir()}/.`];
  expect(modules).toHaveLength(2);
  for (const module of modules) {
    expect(module.includes("cargo/registry/src/")).toBe(true);
    expect(folders.filter((folder) => module.includes(folder))).toEqual([]);
  }
});
