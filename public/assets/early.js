// Runs before the first paint of index.html, which holds the default answer as it was drawn at build time.
// It picks the theme, and keeps that answer from standing for any other question until the page has started.

(() => {
  const { dataset } = document.documentElement;

  let theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  try {
    theme = localStorage.getItem("fabricalc-theme") ?? theme;
  } catch {
    // Storage is refused, so no choice was kept.
  }
  dataset.theme = theme;

  function checkLink() {
    if (!["", "#/v2/size?build=lean&floor=on&other-networks=on"].includes(location.hash)) dataset.asked = "link";
  }
  checkLink();
  addEventListener("hashchange", checkLink);
  addEventListener("input", () => (dataset.asked ??= "edit"), { once: true });
})();
