import { expect, test } from "./support/app";

const CONFIG = JSON.stringify({
  model_type: "qwen3",
  num_hidden_layers: 64,
  hidden_size: 5120,
  head_dim: 128,
  num_attention_heads: 64,
  num_key_value_heads: 8,
  intermediate_size: 25600,
  vocab_size: 151936,
});

test("Training opens in Megatron's order, and a dropped config.json becomes its model", async ({ app, page }) => {
  await app.open("#/v1/size?gpus=512");
  await app.drop({ "config.json": CONFIG });
  await expect(app.sentence).toContainText("Qwen3 32B on 512 GPUs");
  await expect(page).toHaveURL(/#\/v2\/train\?.*model=qwen3-32b&layers=64.*order=tp,cp,dp,pp&sequence=4096&interleave=auto$/);
  await expect(app.block("One step").locator('[data-tip^="TP traffic, hidden"]')).toBeVisible();

  await app.drop({ "config.json": CONFIG.slice(0, 60) });
  await expect(page.getByText("this JSON is cut short")).toBeVisible();
  await expect(app.sentence).toContainText("Qwen3 32B");
});

test("a measured step is kept, and scales a larger cluster", async ({ app }) => {
  await app.open("#/v2/train?gpus=512");
  await app.enter({ "measured-step-s": "40" });
  await expect(app.sentence).toContainText("takes 40 s a step, as you measured");
  await app.button("Keep this as the measured run").click();
  await app.enter({ gpus: "1024" });
  await expect(app.sentence).toContainText(/1,024 GPUs takes 2\d(\.\d)? s a step, scaled to your measurement/);
});

test("a point of the Accuracy plot opens its run, and leaves the user's cluster alone", async ({ app }) => {
  await app.open("#/v1/size?gpus=256");
  await app.goTo("Predict", "Accuracy");
  await app.block("Predicted against measured").locator('[data-tip^="MPT 70B on 64 A100"]').click();
  await expect(app.hardware).toContainText("8 nodes of 8 A100");
  await expect(app.block("The nearest measured runs").getByRole("row").nth(1)).toContainText("MPT 70B on 64 A100");
  await app.goTo("Design");
  await expect(app.input("gpus")).toHaveValue("256");
});

test("a first-version link keeps its assumptions until they are cleared", async ({ app, page }) => {
  await app.open("#/v1/train?gpus=512");
  await expect(page).toHaveURL(/v2\/train\?gpus=512&utilisation=0.5/);
  await app.button("Use the fitted model").click();
  await expect(page).toHaveURL(/v2\/train\?gpus=512$/);
});
