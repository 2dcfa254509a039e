import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/app";

test("131,072 GPUs zoom down to one port, and back", async ({ app, page }) => {
  await app.open("#/v2/size?gpus=131072&radix=128");
  const { picture } = app;
  await expect(picture.label("16,384")).toBeVisible();
  const { x, y } = await picture.firstOf("Leaves");
  await page.mouse.move(x + 20, y);
  await picture.view.focus();
  for (const label of [/^block \d+$/, /^leaf\d+$/, "GPU 0", /→ spine\d+:\d+$/]) {
    await expect(async () => {
      await page.mouse.wheel(0, -80);
      await expect(picture.label(label).first()).toBeVisible({ timeout: 200 });
    }).toPass({ intervals: [0], timeout: 30_000 });
  }

  await picture.find("leaf2047:63");
  await expect(picture.chosen).toContainText("leaf2047:63 to node16383:7, 400 Gb/s, rail 7");
  await expect(picture.label("63 → node16383:7")).toBeVisible();
  await picture.view.press("0");
  await expect(picture.label("bank 0").first()).toBeVisible();
});

test("a route plays, and goes round a part that is failed on it", async ({ app }) => {
  await app.open("#/v2/paths");
  const { picture } = app;
  await picture.find("node32 GPU 0");
  await picture.button("End here").click();
  await expect(app.sentence).toContainText("node0:0 reaches node32:0 through 3 switches");
  await picture.button("Play").click();
  await expect(picture.caption).toContainText("1 of 3. node0 GPU 0 hands its data to the NIC");
  await expect(picture.caption).toContainText("2 of 3. The data crosses 3 switches: leaf0, spine0 and leaf8");
  await expect(picture.view.locator(".flowing")).toHaveCSS("animation-iteration-count", "infinite");

  await picture.find("spine0");
  await picture.button("Fail it").click();
  await expect(picture.button("Restore spine0")).toBeVisible();
  await picture.button("Play").click();
  await expect(picture.caption).toContainText("With spine0 failed, that route is cut.");
  await expect(picture.caption).toContainText("it goes round by 3 switches: leaf0, spine1 and leaf8");
  await expect(await picture.table()).toContainText(/Cut routenode0 GPU 0 → node0:0 → leaf0:0 → leaf0:32 → spine0:0/);
});

test("a shorter story can be chosen at the end of a longer one", async ({ app }) => {
  await app.open("#/v2/paths?gpus=512&to=node40:3");
  for (let phase = 0; phase < 3; phase++) await app.picture.button("Next phase").click();
  await app.picture.root.getByLabel("What to play").selectOption("By a relay to its rail");
  await expect(app.picture.caption).toContainText("1 of 2. node0 GPU 0 first passes its data to node0 GPU 3");
});

test("nothing moves for a reader who wants no motion", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.open("#/v2/allreduce");
  await app.picture.root.getByLabel("What to play").selectOption("Two levels");
  await app.picture.button("Next phase").click();
  await expect(app.picture.caption).toContainText("2 of 3. Each GPU all-reduces just that 134.2 MB");
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test("a rail can be shown alone and a layer added, and the table and the saved SVG follow", async ({ app, page }) => {
  await app.open();
  const { picture } = app;
  const table = await picture.table();
  await expect(table).toContainText("rail 2");
  await picture.button("Show rail 3 alone").click();
  await picture.button("Storage").click();
  await expect(table).toContainText("storage-leaf0");
  await expect(table).not.toContainText("rail 2");
  expect((await new AxeBuilder({ page }).include(".picture").analyze()).violations).toEqual([]);
  const saved = await app.download("Save SVG", picture.root);
  const words = await page.evaluate((svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement.textContent, saved);
  expect(words).toContain("Storageleaves");

  await picture.find("leaf9999");
  await expect(picture.chosen).toHaveText('Nothing here is called "leaf9999".');
});

test.describe(() => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 800 } });

  test("two fingers zoom, one pans, and neither fails a switch", async ({ app, page }) => {
    await app.open("#/v2/load?gpus=512");
    const { y } = await app.picture.firstOf("Spines");
    const device = await page.context().newCDPSession(page);
    const stroke = async (fingers: (step: number) => number[]) => {
      for (let step = 0; step <= 10; step++) {
        const touchPoints = fingers(step).map((x, id) => ({ x, y, id }));
        await device.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
      }
      await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await stroke((step) => [80, 120 + 24 * step]);
    const table = await app.picture.table();
    await expect(table).toContainText("Spinesspine0");
    await expect(table).not.toContainText("Spinesspine3");
    for (let turn = 0; turn < 2; turn++) await stroke((step) => [360 - 28 * step]);
    await expect(table).toContainText("Spinesspine3");
    await expect(app.input("fail")).toHaveValue("");
  });
});
