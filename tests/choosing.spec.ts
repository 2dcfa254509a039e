// Choosing a fabric, the families that it chooses among, and what failures cost.

import { cli, expect, test } from "./support/app";

const SEARCH = "#/v2/choose?gpus=1024&tp=8&pp=8&cp=1";

test("a design opens in the designer at its price, and Training gives its step", async ({ app }) => {
  await app.open(SEARCH);
  const { layouts, best } = (await app.report()).result;
  const other = layouts.findLast((design) => design.number !== best.number);
  await app.tab("All designs");
  await app.block("Each layout at its best").getByRole("button", { name: other.name }).click();
  await app.tab("The choice");
  await expect(app.block(`Design ${other.number}:`)).toContainText(other.name);

  await app.button("Open in the designer").click();
  await expect(app.figure("Switches")).toBeVisible();
  expect((await app.report()).result).toMatchObject({ cost_usd: other.cost_usd, switches: other.switches });
  expect(JSON.parse(cli("open", other.link, "--json")).result.step_s).toBeCloseTo(other.step_s, 9);
});

test("selecting a point shows its design, and the choice can be pinned beside yours", async ({ app }) => {
  await app.open(SEARCH);
  const { given, best } = (await app.report()).result;
  await app.block("Cost against step time").locator('svg:visible [data-value="1"]').click();
  await expect(app.block("Design 1:")).toBeVisible();
  await app.button("Back to the choice").click();
  await expect(app.block(`Design ${best.number}:`)).toBeVisible();

  await app.button("Pin to compare").click();
  await expect(app.page).toHaveURL(/compare/);
  const { designs } = (await app.report()).result;
  expect(designs.map((design) => design.size.cost_usd)).toEqual([given.cost_usd, best.cost_usd]);
});

test("points appear while the search goes on", async ({ app, page }) => {
  await app.open(SEARCH);
  const firstSketch = page.evaluate(
    () =>
      new Promise((resolve) => {
        const look = () => {
          const sentence = document.querySelector(".sentence")?.textContent;
          if (sentence?.startsWith("Weighing")) resolve(document.querySelectorAll(".body svg [data-tip]").length);
        };
        new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
      }),
  );
  await app.enter({ gpus: "16384" });
  expect(await firstSketch).toBeGreaterThan(0);
  await expect(app.sentence).toContainText("saves");
});

test("a budget that nothing meets is named", async ({ app }) => {
  await app.open(`${SEARCH}&budget=1000`);
  await expect(app.finding("The budget of $1,000 binds")).toBeVisible();
});

for (const [layout, routing] of [["dragonfly", "adaptive"], ["dragonfly-plus", "adaptive"], ["torus", "dimension-order"]]) {
  test(`a ${layout} is drawn, routed its own way, and can lose a leaf`, async ({ app }) => {
    await app.open("#/v2/size?gpus=2048");
    await app.enter({ layout });
    await expect(app.block("Shape").locator('svg:visible [data-value="leaf0"]')).toBeVisible();
    await app.goTo("Predict", "Load and failures");
    await expect(app.input("routing")).toHaveValue(routing);
    await app.enter({ fail: "leaf1" });
    expect((await app.report()).result.disconnected_endpoints).toBeGreaterThan(0);
  });
}

test("quicker checkpoints raise the goodput, and the spares go on the bill", async ({ app }) => {
  await app.open("#/v2/reliability?gpus=4096");
  const before = (await app.report()).result;
  await app.enter({ "checkpoint-s": "10" });
  expect((await app.report()).result.goodput_fraction).toBeGreaterThan(before.goodput_fraction);

  await app.tab("Spares");
  await app.button("Put spares by these rates on the bill").click();
  await expect(app.figure("Switches")).toBeVisible();
  const { input, result } = await app.report();
  expect(input).toMatchObject({ gpus: 4096, spares_by: "failures" });
  // 128 leaves at 700 FIT lose 0.19 in 90 days, which one spare covers with 98%.
  expect(result.bill[0]).toMatchObject({ installed: 128, spares: 1 });
});
