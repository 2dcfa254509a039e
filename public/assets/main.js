// Starts the page.

import init, { mount } from "./app.js";
import { keepOffline } from "./offline.js";
import { warmUp } from "./runner.js";

/** What the first answers do not need is fetched this long after the page has started. */
const IDLE_MS = 2000;

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
const isEmbedded = "embedded" in root.dataset;
try {
  await init();
  keepingEdits(() => mount(root, isEmbedded));
  setTimeout(() => {
    keepOffline();
    if (!isEmbedded) warmUp();
  }, IDLE_MS);
} catch (error) {
  // The answer that was drawn at build time can still be read.
  const line = root.querySelector(".loading") ?? root;
  line.textContent = `fabricalc could not start (${error}). Reloading may help.`;
  line.classList.add("failed");
}

/**
 * Carries what was typed, unfolded and focused in the prerendered form over to the form that replaces it.
 * @param {() => void} replace
 */
function keepingEdits(replace) {
  const edited = [...root.querySelectorAll("input[id], select[id]")].map((each) => /** @type {Control} */ (each)).filter(isEdited);
  const sections = () => [...root.querySelectorAll("form details")].map((each) => /** @type {HTMLDetailsElement} */ (each));
  const wasOpen = sections().map((section) => section.open);
  const focused = document.activeElement;
  const isSameForm = document.documentElement.dataset.asked !== "link";
  replace();
  if (!isSameForm) return;

  sections().forEach((section, index) => (section.open ||= wasOpen[index]));
  for (const old of edited) {
    const control = /** @type {Control} */ (document.getElementById(old.id));
    control.value = old.value;
    if ("checked" in control && "checked" in old) control.checked = old.checked;
    control.dispatchEvent(new Event(control.type === "text" ? "input" : "change", { bubbles: true }));
  }
  const twin = focused?.id ? document.getElementById(focused.id) : null;
  twin?.focus({ preventScroll: true });
  if (twin instanceof HTMLInputElement && focused instanceof HTMLInputElement && twin.type === "text") {
    twin.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

/** @param {Control} control */
function isEdited(control) {
  if (control instanceof HTMLSelectElement) return !control.selectedOptions[0].defaultSelected;
  return control.value !== control.defaultValue && control.type === "text" || control.checked !== control.defaultChecked;
}
