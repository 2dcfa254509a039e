// A seeded walk of edits, mistakes, presets, changes of tool, reloads, Undo and Back.

import { writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { cli, expect, test } from "./support/app";

const STEPS = 240;
const SEED = Number(process.env.SEED ?? 1);
const TEXTS = ["1", "2", "3", "4", "8", "16", "64", "128", "256", "0.5", "3:1", "1000", "12o", "", "-1", "30.000", "spine0", "node1:0", "<b>"];
const RULES = ["# on gpu004\n1\nbcast 1\n2 1\n1 1\n0 tuned\n", "0 gpu004 0\n1 gpu005 1\n", "half a", ""];

/** The Park–Miller generator. */
function chooser(seed: number) {
  return <T>(items: readonly T[]) => items[(seed = (seed * 48271) % 2147483647) % items.length];
}

/** Presses a button that saves a file, and returns the file's text without the browser's download. */
function saved(page: Page, label: string) {
  return page.evaluate(
    (label) =>
      new Promise<string>((resolve) => {
        HTMLAnchorElement.prototype.click = () => {};
        URL.createObjectURL = (blob) => ((blob as Blob).text().then(resolve), "");
        const button = [...document.querySelectorAll("button")].find((own) => own.textContent === label)!;
        if (button.disabled) resolve("null");
        button.click();
      }),
    label,
  );
}

/** What the form shows, by the names of its inputs. */
function form(page: Page) {
  return page.locator("main [id^=input-]").evaluateAll((all) =>
    (all as HTMLInputElement[]).map((own) => ({
      key: own.id.slice("input-".length),
      value: own.type === "checkbox" ? String(own.checked) : own.value,
      type: own.type,
      options: [...own.querySelectorAll("option")].map((option) => option.value),
      isOpen: !own.disabled,
      isMarked: document.getElementById(own.id.replace("input-", "note-"))?.querySelector(".problem, .idle") != null,
    })),
  );
}

test("after every step the link, the saved file and the screen agree", async ({ app, page }, info) => {
  test.setTimeout(400_000);
  const [choose, file] = [chooser(SEED), info.outputPath("scenario.json")];
  const give = (key: string, value: string) =>
    app.input(key).evaluate((own: HTMLInputElement, value) => {
      if (own.type === "checkbox") own.checked = !own.checked;
      else own.value = value;
      own.dispatchEvent(new Event(/^text/.test(own.type) ? "input" : "change", { bubbles: true }));
    }, value);
  let [depth, marked] = [0, 0];
  const moves = {
    async edit() {
      const { key, type, options } = choose((await form(page)).filter((own) => own.isOpen));
      if (type === "textarea" && !(await page.locator(".editor").count())) return "nothing";
      const text = choose(type === "textarea" ? RULES : options.length ? options : TEXTS);
      await give(key, text);
      return `${key}=${text}`;
    },
    async preset() {
      const preset = (await form(page)).find((own) => own.key === "preset");
      if (preset) await give("preset", choose(preset.options));
    },
    async tool() {
      const links = await page.locator("nav a:not([aria-current], .course)").all();
      await choose(links).dispatchEvent("click");
      depth++;
    },
    async reload() {
      const before = await form(page);
      await page.reload();
      await app.complete();
      expect((await form(page)).map(({ key, value }) => [key, value])).toEqual(before.map(({ key, value }) => [key, value]));
    },
    async back() {
      if (depth === 0) return;
      depth--;
      await page.evaluate(() => new Promise((resolve) => (addEventListener("hashchange", resolve, { once: true }), history.back())));
    },
    async undo() {
      await app.button("Undo").dispatchEvent("click");
    },
  };
  const names = [...Array(11).fill("edit"), "preset", "tool", "tool", "tool", "tool", "reload", "back", "undo"] as (keyof typeof moves)[];

  await app.open("#/v1/size?gpus=256");
  await app.complete();
  for (let step = 0; step < STEPS; step++) {
    const name = choose(names);
    const where = `step ${step}: ${name} ${(await moves[name]()) ?? ""}`;
    await app.settled();
    const [scenario, report] = [await saved(page, "Save scenario"), JSON.parse(await saved(page, "Save report (JSON)"))];
    const { link } = JSON.parse(scenario);
    await expect.poll(() => new URL(page.url()).hash, where).toBe(link);
    writeFileSync(file, scenario);
    const [fromLink, fromFile] = [link, file].map((source) => JSON.parse(cli("open", source, "--json") || "null"));
    const sentence = (await app.sentence.textContent())!;
    expect(sentence !== "", where).toBe(report !== null);
    for (const other of [fromLink, fromFile]) expect(other?.input, where).toEqual(report?.input);
    if (!report) continue;

    expect(report.link, where).toBe(link);
    expect(cli("open", file).replace(/\s+/g, " "), where).toContain(sentence);
    const fields = await form(page);
    // A preset that is held back is marked once, for all the fields that it fills in.
    if (fields.some(({ key, isMarked }) => isMarked && ["preset", "model"].includes(key))) continue;
    for (const { key, value, isMarked } of fields) {
      const inForce = report.input[key.replaceAll("-", "_")];
      if (isMarked) marked++;
      else if (/^\d+$/.test(value) && typeof inForce === "number") expect(inForce, `${where}: ${key}`).toBe(Number(value));
    }
  }
  expect(marked).toBeGreaterThan(STEPS / 8);
});
