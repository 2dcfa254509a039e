import { test as base, expect, type Page } from "@playwright/test";
import { App } from "./support/app";
import { builtSite, StaticHost, type Files } from "./support/static-host";
import { watchWorkers } from "./support/workers";

const FOLDER = "/courses/net%20101/";
const A = builtSite();
const [, NAME_A, ASSETS_A] = /"name":"(\w+)","assets":"([\w-]+)"/.exec(String(A.get("service-worker.js")))!;
const [NAME_B, ASSETS_B] = ["bbbbbbbb", "assets-bbbbbbbb"];

/** The same program under the names of another release. */
const B: Files = new Map(
  [...A].map(([path, body]) => [
    path.replace(ASSETS_A, ASSETS_B),
    /\.(html|js)$/.test(path) ? Buffer.from(String(body).replaceAll(ASSETS_A, ASSETS_B).replaceAll(NAME_A, NAME_B)) : body,
  ]),
);

const test = base.extend<{ host: StaticHost; site: string }>({
  // eslint-disable-next-line no-empty-pattern
  host: async ({}, use) => {
    const host = new StaticHost();
    host.sites.set(FOLDER, A);
    await host.start();
    await use(host);
    host.stop();
  },
  site: ({ host }, use) => use(host.origin + FOLDER),
});

test.use({ serviceWorkers: "allow" });
test.beforeEach(({ context }) => context.addInitScript(watchWorkers).then(() => {}));

async function visit(page: Page, url: string) {
  await page.goto(url);
  await page.evaluate(() => navigator.serviceWorker.ready);
  await settled(page);
}

/** Waits until the newest service worker is in charge, or has given up. */
async function settled(page: Page) {
  const state = async () => {
    const registration = await navigator.serviceWorker.ready;
    return (registration.installing ?? registration.waiting ?? navigator.serviceWorker.controller)?.state;
  };
  // Chromium can keep a new worker waiting until it stops the idle old one, which it never does under a debugger.
  const browser = await page.context().newCDPSession(page);
  await browser.send("ServiceWorker.enable");
  const nudged = async () => {
    const now = await page.evaluate(state);
    if (now === "installed") await browser.send("ServiceWorker.stopAllWorkers");
    return now;
  };
  await expect.poll(nudged).toBe("activated");
}

async function upgrade(page: Page) {
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await settled(page);
}

const cacheNames = (page: Page) => page.evaluate(() => caches.keys());
const assetsOf = (page: Page) => page.locator("script[type=module]").getAttribute("src").then((src) => src?.split("/")[1]);

async function expectAnswerFromWorker(page: Page, assets: string) {
  const app = new App(page);
  await app.settled();
  await app.input("radix").fill("256");
  await app.input("gpus").fill("128k");
  await expect(app.figure("Logical links")).toHaveText("393,216");
  await expect(page.locator("body")).toHaveAttribute("data-answered-by", new RegExp(`/${assets}/worker.js$`));
}

test("after one visit the page, its worker and the course work with the server gone", async ({ page, host, site }) => {
  await visit(page, site);
  host.stop();
  await page.reload();
  await expectAnswerFromWorker(page, ASSETS_A);
  await page.goto(`${site}lesson.html`);
  await expect(new App(page, page.frameLocator("iframe").first()).sentence).toContainText("GB/s");
  await page.goto(`${site}course-rails.html`);
  await expect(new App(page, page.frameLocator("iframe").first()).picture.label("Spines")).toBeVisible();

  const kept = await page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url));
  expect([...A.keys()]).toEqual(expect.arrayContaining(["fabricalc-site.zip", "LICENSE-MIT", "LICENSE-THIRD-PARTY"]));
  expect(kept.filter((url) => /\.zip$|LICENSE/.test(url))).toEqual([]);
});

for (const state of ["failing", "silent"] as const) {
  test(`the stored release stands in for a ${state} server`, async ({ page, host, site }) => {
    await visit(page, site);
    host.state = state;
    await page.goto(`${site}index.html?from=mail#/v1/size?gpus=2048`);
    await expect(new App(page).figure("Switches")).toHaveText("96");
  });
}

test("one reload brings a new release, while a tab on the old one keeps its own worker", async ({ page, context, host, site }) => {
  host.cacheControl = "max-age=600";
  const oldTab = await context.newPage();
  await visit(oldTab, site);
  await visit(page, site);

  host.sites.set(FOLDER, B);
  const requested: string[] = [];
  // Until it is replaced, the old page may still be fetching its engine.
  page.once("framenavigated", () => page.on("request", (request) => requested.push(request.url())));
  await page.reload();
  expect(await assetsOf(page)).toBe(ASSETS_B);
  await expect.poll(() => cacheNames(page)).toContain(`fabricalc ${site} ${NAME_B}`);
  await settled(page);

  host.stop();
  await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await expectAnswerFromWorker(page, ASSETS_B);
  expect(requested.filter((url) => url.includes(ASSETS_A))).toEqual([]);
  await expectAnswerFromWorker(oldTab, ASSETS_A);

  await oldTab.close();
  await page.reload();
  await expect.poll(() => cacheNames(page)).toEqual([`fabricalc ${site} ${NAME_B}`]);
});

const HALF_UPLOADED = {
  "lacks its module": new Map([...B].filter(([path]) => !path.endsWith(".wasm"))),
  "still has an old page": new Map([...B, ["embed.html", A.get("embed.html")!]]),
};

for (const [fault, files] of Object.entries(HALF_UPLOADED)) {
  test(`a release that ${fault} does not replace the stored one`, async ({ page, host, site }) => {
    await visit(page, site);
    host.sites.set(FOLDER, files);
    await upgrade(page);
    host.stop();
    await page.reload();
    await expect(new App(page).figure("Switches")).toHaveText("320");
    expect(await cacheNames(page)).toEqual([`fabricalc ${site} ${NAME_A}`]);
  });
}

test("an upgrade leaves alone the caches of other sites and other copies on the origin", async ({ page, host, site }) => {
  host.sites.set(`${FOLDER}copy/`, A);
  await visit(page, `${site}copy/`);
  await page.evaluate(async () => void (await caches.open("someone else's")));
  await visit(page, site);
  host.sites.set(FOLDER, B);
  await upgrade(page);
  const remaining = [`fabricalc ${site}copy/ ${NAME_A}`, "someone else's", `fabricalc ${site} ${NAME_B}`];
  await expect.poll(() => page.reload().then(() => cacheNames(page))).toEqual(remaining);
});

test("a frame, and a folder that has another service worker, get none of ours", async ({ page, host, site }) => {
  const theirs = { "theirs.html": '<iframe src="embed.html#/v1/size"></iframe>', "theirs.js": "// Does nothing." };
  host.sites.set(FOLDER, new Map([...A, ...Object.entries(theirs).map(([path, text]) => [path, Buffer.from(text)] as const)]));
  const scripts = () =>
    page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).map((r) => (r.installing ?? r.waiting ?? r.active)?.scriptURL));

  await page.goto(`${site}theirs.html`);
  await expect(new App(page, page.frameLocator("iframe")).figure("Switches")).toHaveText("320");
  expect(await scripts()).toEqual([]);

  await page.evaluate(async () => void (await navigator.serviceWorker.register("theirs.js"), await navigator.serviceWorker.ready));
  await visit(page, site);
  await expectAnswerFromWorker(page, ASSETS_A);
  expect(await scripts()).toEqual([`${site}theirs.js`]);
});
