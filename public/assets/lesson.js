// The example lesson's own script: it tells the reader when they have found the cliff.

import { keepOffline } from "./offline.js";

const progress = /** @type {HTMLElement} */ (document.getElementById("progress"));
document.getElementById("cliff")?.addEventListener("fabricalc-result", (event) => {
  const { input, result } = /** @type {CustomEvent} */ (event).detail;
  progress.textContent = input.senders === result.smallest_test_senders ? "That is the one." : "";
});

keepOffline();
