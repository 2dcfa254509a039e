// Starts the page.

import init, { mount } from "./app.js";
import { keepOffline } from "./offline.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
try {
  await init();
  mount(root, "embedded" in root.dataset);
  keepOffline();
} catch (error) {
  root.textContent = `fabricalc could not start (${error}). Reloading may help.`;
}
