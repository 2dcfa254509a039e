// Keeps one whole release for use offline. See docs/hosting.md.
// A page comes from the server when it answers, and names its own folder of assets, so two releases cannot mix.

/// <reference lib="webworker" />

/**
 * `cargo xtask dist` fills this in. The paths are relative to this file.
 * @type {{ name: string, assets: string, files: string[] }}
 */
const RELEASE = { name: "", assets: "", files: [] };

const service = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SITE = new URL("./", service.location.href).href;

/** Caches belong to the whole origin, where there may be other sites and other copies of this one. */
const PREFIX = `fabricalc ${SITE} `;
const CACHE = PREFIX + RELEASE.name;

/** The entry, in a replaced release's cache, that lists the tabs which were open when it was replaced. */
const TABS = `${SITE}.tabs`;

/** How long a silent server may keep a page waiting. */
const PATIENCE_MS = 3000;

service.addEventListener("install", (event) => event.waitUntil(store().then(() => service.skipWaiting())));

service.addEventListener("activate", (event) => event.waitUntil(service.clients.claim().then(retireOthers).then(sweep)));

service.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(SITE)) return;
  const path = request.url.slice(SITE.length).replace(/[?#].*/, "") || "index.html";
  if (/^assets-[0-9a-f]{8}\//.test(path)) {
    event.respondWith(asset(request, path));
  } else if (RELEASE.files.includes(path)) {
    event.respondWith(rootFile(request, path));
    if (request.mode === "navigate") event.waitUntil(sweep());
  }
});

/** Fails, which leaves the previous release in charge, unless the server has all of this one. */
async function store() {
  const responses = await Promise.all(RELEASE.files.map(download));
  const cache = await caches.open(CACHE);
  // A release that was rolled back to is no longer a replaced one.
  await cache.delete(TABS);
  await Promise.all(RELEASE.files.map((path, index) => cache.put(SITE + path, responses[index])));
}

/** @param {string} path */
async function download(path) {
  const response = await fetch(SITE + path, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path}: the server answered ${response.status}`);
  const body = await response.blob();
  const named = path.includes("/") ? [] : ((await body.text()).match(/assets-[0-9a-f]{8}/g) ?? []);
  if (named.some((folder) => folder !== RELEASE.assets)) throw new Error(`${path} is from another release`);
  // A copy forgets any redirect, such as from index.html to ./, which a browser would refuse for a page.
  return new Response(body, { headers: response.headers });
}

/**
 * Any release's asset, since a tab that was left open may start its worker long after the server has moved on.
 * @param {Request} request
 * @param {string} path
 */
async function asset(request, path) {
  for (const name of await releases()) {
    const stored = await storedIn(name, SITE + path);
    if (stored) return stored;
  }
  return fetch(request);
}

/**
 * @param {Request} request
 * @param {string} path
 */
async function rootFile(request, path) {
  const asked = fetch(request, { cache: "no-cache" });
  /** @type {Promise<undefined>} */
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([asked.catch(() => undefined), silence]);
  if (answer && answer.status < 500) return answer;
  return (await storedIn(CACHE, SITE + path)) ?? asked;
}

async function retireOthers() {
  // The newer release's cache would look like an older one's. It will do this itself.
  if (isBeingReplaced()) return;
  const tabs = await openTabs();
  for (const name of await releases()) {
    if (name !== CACHE && !(await storedIn(name, TABS))) await (await caches.open(name)).put(TABS, Response.json(tabs));
  }
}

/** Deletes the replaced releases that no tab can still be running. */
async function sweep() {
  const open = await openTabs();
  for (const name of await releases()) {
    /** @type {string[] | undefined} */
    const tabs = await (await storedIn(name, TABS))?.json();
    if (tabs && !tabs.some((id) => open.includes(id)) && !isBeingReplaced()) await caches.delete(name);
  }
}

function isBeingReplaced() {
  return Boolean(service.registration.installing ?? service.registration.waiting);
}

async function openTabs() {
  const clients = await service.clients.matchAll({ includeUncontrolled: true });
  return clients.filter(({ url }) => url.startsWith(SITE)).map(({ id }) => id);
}

/** Empty where the browser refuses storage, so that the site goes on working online. */
async function releases() {
  return (await caches.keys().catch(() => [])).filter((name) => name.startsWith(PREFIX));
}

/**
 * @param {string} cacheName
 * @param {string} url
 */
function storedIn(cacheName, url) {
  return caches.match(url, { cacheName, ignoreVary: true }).catch(() => undefined);
}
