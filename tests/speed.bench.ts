// Prints the browser figures of docs/performance.md. It judges nothing: timings vary too much for a test.

import { execFileSync } from "node:child_process";
import { cli, test, type App } from "./support/app";
import { codeBytes } from "./support/size";
import { hostFiles, writeFiles } from "./support/delivery";

const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1];
const print = (what: string, times: number[]) =>
  console.log(`${what}: median ${median(times).toFixed(1)} ms, worst ${Math.max(...times).toFixed(1)} ms of ${times.length}`);

/** Milliseconds from each input event until the answer is in the page and laid out, and until the frame after it. */
function timeInput(app: App, selector: string, values: string[]) {
  return app.page.locator(selector).first().evaluate(async (input: HTMLInputElement, values) => {
    const nextTask = () => new Promise((resolve) => scheduler.postTask(() => resolve(null)));
    const times = { work: [] as number[], painted: [] as number[] };
    for (const value of values) {
      await new Promise((resolve) => setTimeout(resolve, 60));
      const start = performance.now();
      input.value = value;
      input.dispatchEvent(new Event("input", { bubbles: true }));
      for (let turns = 0; turns < 100; turns++) await null;
      while (document.querySelector(".body[aria-busy=true]")) await new Promise((resolve) => setTimeout(resolve));
      document.body.getBoundingClientRect();
      times.work.push(performance.now() - start);
      await new Promise(requestAnimationFrame);
      await nextTask();
      times.painted.push(performance.now() - start);
    }
    return times;
  }, values);
}

/** Milliseconds for the JavaScript API to give a report, and the module's memory afterwards. */
async function timeReport(app: App, what: string, tool: string, input: object, files: object[] = []) {
  await app.page.goto("./package.json");
  const { times, bytes } = await app.page.evaluate(
    async ([tool, input, files]) => {
      const { evaluate } = await import("./fabricalc.js");
      const bindings = performance.getEntriesByType("resource").find((entry) => entry.name.endsWith("/engine.js"))!;
      const { memory } = await (await import(bindings.name)).default();
      const times = [];
      for (let run = 0; run < 11; run++) {
        const start = performance.now();
        evaluate(tool, input, files);
        times.push(performance.now() - start);
        await new Promise((resolve) => setTimeout(resolve, 30));
      }
      return { times, bytes: memory.buffer.byteLength };
    },
    [tool, input, files] as const,
  );
  print(`${what} (${(bytes / 1e6).toFixed(0)} MB)`, times);
}

const alternating = (a: string, b: string, count = 21) => Array.from({ length: count }, (_, i) => (i % 2 ? a : b));

test("size", async ({ app }) => {
  for (const [part, bytes] of Object.entries(codeBytes())) console.log(`${part}, after brotli: ${(bytes / 1000).toFixed(0)} kB`);
  await timeReport(app, "size, 131,072 GPUs", "size", { gpus: 131072, radix: 128 });
  await app.open();
  await app.complete();
  for (const tab of await app.page.locator(".tabs button").allTextContents()) {
    await app.tab(tab);
    print(`keystroke to paint, 4,096 GPUs, ${tab}`, (await timeInput(app, "#input-gpus", alternating("4096", "4088"))).painted);
  }
});

test("deliveries", async ({ app }, { outputDir }) => {
  test.setTimeout(600_000);
  for (const hosts of [205, 2048]) {
    const folder = `${outputDir}/site${hosts}`;
    for (let host = 0; host < hosts; host++) writeFiles(folder, hostFiles(`node${host}`));
    writeFiles(folder, { "fabric.txt": cli("size", "--gpus", `${8 * hosts}`, "--export", "ibnetdiscover") });
    execFileSync("tar", ["-czf", `${folder}.tar.gz`, "-C", folder, "."]);
    for (const [button, path] of [["Choose files", `${folder}.tar.gz`], ["Choose a folder", folder]]) {
      const times = [];
      for (let run = 0; run < 3; run++) {
        await app.page.goto("about:blank");
        await app.open("#/v1/size");
        await app.goTo("Check");
        const picker = app.page.getByLabel(button);
        await picker.evaluate((input) => input.addEventListener("change", () => performance.mark("chosen"), { capture: true }));
        await picker.setInputFiles(path, { timeout: 120_000 });
        const judged = await app.page.waitForFunction(
          () => document.querySelector(".sentence")?.textContent.startsWith("Accept") && performance.measure("judged", "chosen").duration,
        );
        times.push((await judged.jsonValue()) as number);
        await app.button("Remove").click();
      }
      print(`${button} to verdict, ${hosts} hosts of six files and their fabric`, times);
    }
  }
});

test("captured fabrics", async ({ app }) => {
  test.setTimeout(120_000);
  for (const endpoints of [8192, 32768]) {
    const buffer = Buffer.from(cli("size", "--gpus", `${endpoints}`, "--export", "ibnetdiscover"));
    const times = [];
    for (let run = 0; run < 3; run++) {
      await app.page.goto("about:blank");
      await app.open("#/v1/check");
      const picker = app.page.locator("input[type=file]").first();
      await picker.evaluate((input) => input.addEventListener("change", () => performance.mark("chosen"), { capture: true }));
      await picker.setInputFiles({ name: "fabric.txt", mimeType: "text/plain", buffer });
      const drawn = await app.page.waitForFunction(
        () => document.querySelector(".view svg") && !document.body.textContent.includes("An invented delivery") && performance.measure("opened", "chosen").duration,
      );
      times.push((await drawn.jsonValue())!);
    }
    print(`file to drawn answer, ${endpoints} endpoints in ${(buffer.length / 1e6).toFixed(1)} MB`, times);
  }
});

test("sliders", async ({ app }) => {
  for (const tool of ["torus", "fat-tree", "allreduce", "oversubscription", "placement", "staging", "injection"]) {
    await app.open(`#/v1/${tool}`);
    print(`slider to laid-out answer, ${tool}`, (await timeInput(app, "input[type=range]", alternating("2", "3"))).work);
  }
});

test("jobs", async ({ app }) => {
  await app.open();
  await app.goTo("Predict", "Training");
  print("keystroke to paint, train at 4,096 GPUs", (await timeInput(app, "#input-pp", alternating("4", "8"))).painted);
  await app.open("#/v2/train?model=deepseek-v3&tp=1&pp=16&ep=64&order=tp,cp,dp,pp");
  print("the same with experts", (await timeInput(app, "#input-ep", alternating("32", "64", 11))).painted);
  await app.open("#/v2/inference");
  print("keystroke to paint, inference", (await timeInput(app, "#input-requests-per-s", alternating("20", "24"))).painted);
});

test("load", async ({ app }) => {
  await timeReport(app, "load, 131,072 GPUs with a failure", "load", { gpus: 131072, radix: 128, fail: "spine0" });
  await app.open("#/v1/load");
  print("keystroke to paint, load at 4,096 GPUs", (await timeInput(app, "#input-fail", alternating("spine0", "core1"))).painted);
  await app.open("#/v1/load?gpus=131072&radix=128");
  await app.page.evaluate(() => {
    const stalls: number[] = [];
    new PerformanceObserver((list) => stalls.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
    Object.assign(window, { stalls });
  });
  print("keystroke to paint, load at 131,072 GPUs", (await timeInput(app, "#input-fail", alternating("spine0", "core1", 11))).painted);
  console.log(`main-thread tasks over 50 ms meanwhile: ${await app.page.evaluate("stalls.length")}`);
});

test("picture", async ({ app }) => {
  for (const link of ["size?gpus=131072&radix=128", "load?gpus=131072&radix=128&fail=spine0"]) {
    await app.open(`#/v2/${link}`);
    await app.page.locator(".view svg").scrollIntoViewIfNeeded();
    // The engine and the worker have settled by then.
    await app.page.waitForTimeout(3000);
    const { gaps, stalls } = await app.page.locator(".view").evaluate(async (view) => {
      const [gaps, stalls] = [[] as number[], [] as number[]];
      new PerformanceObserver((list) => stalls.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
      const { left, width } = view.getBoundingClientRect();
      // In from the whole cluster to a few ports, along, and out again with a pan on the way.
      const legs = [[0, -40, 70], [30, 0, 60], [0, 40, 45], [-20, 0, 60], [0, 40, 25]];
      let last = await new Promise(requestAnimationFrame);
      for (const [deltaX, deltaY, frames] of legs) {
        for (let frame = 0; frame < frames; frame++) {
          view.dispatchEvent(new WheelEvent("wheel", { deltaX, deltaY, ctrlKey: true, clientX: left + width * 0.4, cancelable: true }));
          const now = await new Promise(requestAnimationFrame);
          gaps.push(now - last);
          last = now;
        }
      }
      return { gaps, stalls };
    });
    const rate = (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap);
    print(`frame to frame, ${link} (${rate.toFixed(1)} a second, ${gaps.filter((gap) => gap > 25).length} late, ${stalls.length} tasks over 50 ms)`, gaps);
  }
});

test("choose", async ({ app }) => {
  test.setTimeout(240_000);
  await app.open("#/v2/choose?gpus=16384&model=llama3-405b");
  const times = await timeInput(app, "#input-within", alternating("2%", "3%", 11));
  print(`keystroke to paint, choose among ${(await app.report()).result.considered} designs at 16,384 GPUs`, times.painted);
});
