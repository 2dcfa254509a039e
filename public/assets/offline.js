// Starts the service worker, which keeps the site for use offline.

export async function keepOffline() {
  // A calculator in someone else's page has no business storing a site in its reader's browser.
  if (window.top !== window) return;
  const script = new URL("../service-worker.js", import.meta.url);
  const scope = new URL("./", script).href;
  try {
    const present = await navigator.serviceWorker.getRegistration(scope);
    const current = present?.scope === scope ? (present.active ?? present.waiting ?? present.installing) : null;
    if (!current) {
      await navigator.serviceWorker.register(script);
    } else if (current.scriptURL === script.href) {
      await present?.update();
    }
    // Otherwise the folder is shared with a site that has its own service worker, which ours would evict.
  } catch {
    // Offline already, or plain HTTP, or storage is refused. The page needs none of this.
  }
}
