// Exercises, as a teacher builds them and as a student meets them on another origin.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { HOST, SITE } from "./support/addresses";
import { App, expect, test } from "./support/app";
import { builtSite, StaticHost } from "./support/static-host";

/** Naming one in SPHINX makes its test required. */
const SPHINX = process.env.SPHINX || (spawnSync("sphinx-build", ["--version"]).status === 0 ? "sphinx-build" : "");

/** Returns the student's view, and what the host has heard of goals. */
async function listen(page: Page) {
  await page.evaluate(`goals = []; addEventListener("fabricalc-goal", (event) => goals.push(event.detail))`);
  const student = new App(page, page.frameLocator("iframe"));
  return { student, exercise: student.root.locator(".exercise"), goals: () => page.evaluate("goals") };
}

async function hosted(page: Page, attributes: string) {
  await page.goto(HOST);
  await page.setContent(`<script src="${SITE}fabric-calc.js"></script><fabric-calc ${attributes}></fabric-calc>`);
  return listen(page);
}

/** Builds an exercise in the Embed panel, and returns its snippet for a kind of host. */
async function build(app: App, host: string) {
  await app.open("#/v2/load?fail=spine0");
  await app.button("Embed").click();
  const panel = app.page.locator(".embed-panel");
  await panel.getByRole("checkbox", { name: "Switch ports" }).check();
  await panel.getByRole("checkbox", { name: "Failed parts" }).uncheck();
  await panel.getByLabel("The task").fill('Keep 90% on {gpus} GPUs, "spine down", for <$14M');
  for (const [figure, sign, value] of [["throughput_fraction", ">=", "90%"], ["size:cost_usd", "<", "$14M"]]) {
    await app.button("Add a condition to the goal").click();
    await panel.getByLabel("Figure", { exact: true }).last().selectOption(figure);
    await panel.getByLabel("Comparison").last().selectOption(sign);
    await panel.getByLabel("Value", { exact: true }).last().fill(value);
  }
  await panel.getByLabel("Load per tier").selectOption("never");
  await app.button(host).click();
  return panel.locator("pre").innerText();
}

async function solve(page: Page) {
  const { student, exercise, goals } = await listen(page);
  await expect(exercise).toContainText('Keep 90% on 4096 GPUs, "spine down", for <$14M');
  await expect(exercise).toContainText("Throughput should be at least 90%, and is 88.2%");
  await expect(student.block("Utilisation")).toBeVisible();
  await expect(student.block("Load per tier").or(student.input("fail"))).toHaveCount(0);
  expect(await goals()).toEqual([]);
  await student.input("radix").fill("128");
  await expect(exercise).toContainText("Solved.");
  await expect.poll(goals).toMatchObject([{ student: null, report: { input: { radix: 128 } } }]);
}

test("an exercise is built without code, previewed, remembered, and solved on another origin", async ({ app, page }) => {
  const snippet = await build(app, "Element");
  await expect(page.frameLocator(".preview iframe").locator(".exercise")).toContainText("Cost should be under $14M");
  await page.reload();
  await app.button("Embed").click();
  await expect(page.locator(".embed-panel pre")).toHaveText(snippet);

  await page.goto(HOST);
  await page.setContent(snippet);
  await solve(page);
});

test("the Sphinx snippet builds into a page whose exercise can be solved", async ({ app, page }, { outputDir }) => {
  test.skip(!SPHINX, "needs sphinx-build on the path, or SPHINX");
  mkdirSync(outputDir, { recursive: true });
  writeFileSync(`${outputDir}/conf.py`, 'project = "Invented course"\n');
  writeFileSync(`${outputDir}/index.rst`, `Week 1\n======\n\n${await build(app, "Sphinx")}\n\nThe end.\n`);
  execFileSync(SPHINX, ["-q", "-W", "-b", "html", outputDir, `${outputDir}/html`]);
  await page.route(`${HOST}**`, (route) => route.fulfill({ path: `${outputDir}/html${new URL(route.request().url()).pathname}` }));
  await page.context().grantPermissions(["local-network-access"]).catch(() => {});
  await page.goto(`${HOST}index.html`);
  await solve(page);
});

test("a student gets their own numbers, and sees no result before guessing", async ({ app }) => {
  const options = `tool="oversubscription" vary="uplinks=20..30" task="{uplinks} uplinks" guess="smallest_test_senders"`;
  const { student, exercise, goals } = await hosted(app.page, options);
  await exercise.getByLabel("Your name").fill("s1024");
  await student.button("Get my numbers").click();
  await expect(exercise.locator(".task")).toHaveText(/^\d+ uplinks$/);
  const uplinks = parseInt(await exercise.locator(".task").innerText());
  await expect(student.root.locator(".key-figures > div, section.block, .full:visible, #input-uplinks")).toHaveCount(0);

  const guess = async (text: string) => {
    await student.settled();
    await exercise.getByLabel("Your answer").fill(text);
    await student.button("Check").click();
  };
  await guess("lots");
  await expect(exercise).toContainText('"lots" is not a number');
  await expect(student.sentence).toBeHidden();
  await guess("2");
  await expect(student.figure("Saturation point")).toHaveText(String(uplinks));
  await guess(`${uplinks + 1} senders`);
  await expect.poll(goals).toMatchObject([{ student: "s1024", guesses: 2 }]);

  await student.input("host-gbs").fill("100");
  await expect(exercise).not.toContainText("Solved");
});

test("no exercise is solved by a teacher's slip, or by losing what it fixes", async ({ app }) => {
  const slip = await hosted(app.page, `tool="oversubscription" goal="verdict!=exposd"`);
  await expect(slip.exercise).toContainText("This goal is met from the start");
  expect(await slip.goals()).toEqual([]);

  const { student, exercise, goals } = await hosted(app.page, `link="#/v2/load?fail=spine0" inputs="layout" goal="throughput_fraction>=89%"`);
  await expect(exercise).toContainText("Not yet");
  await student.input("layout").selectOption("dragonfly");
  await expect(exercise).toContainText("Nothing can be checked");
  await expect(student.button("Clear it")).toHaveCount(0);
  expect(await goals()).toEqual([]);
});

test("several embeds download each module once, and those off screen not at all", async ({ page }) => {
  const host = new StaticHost();
  host.cacheControl = "max-age=600";
  const embeds = ["torus", "staging", "injection"].map((tool) => `<fabric-calc tool="${tool}" parts="sentence" inputs=""></fabric-calc>`);
  const html = `<!doctype html><script src="fabric-calc.js"></script><div style="height: 3000px"></div><div style="display: grid; grid: auto / 1fr 1fr 1fr">${embeds.join("")}</div>`;
  host.sites.set("/", new Map([...builtSite(), ["three.html", Buffer.from(html)]]));
  await host.start();
  await page.goto(`${host.origin}/three.html`, { waitUntil: "networkidle" });
  expect(host.sent).toEqual(["three.html", "fabric-calc.js"]);
  await page.locator("fabric-calc").last().scrollIntoViewIfNeeded();
  for (const nth of [0, 1, 2]) await expect(page.frameLocator("iframe").nth(nth).locator(".sentence")).not.toBeEmpty();
  host.stop();
  expect(host.sent.filter((path) => path.endsWith(".wasm"))).toHaveLength(2);
});
