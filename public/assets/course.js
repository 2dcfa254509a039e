// The course's own script: it gives the figures the page's theme, and keeps count of the exercises that are solved.

import { keepOffline } from "./offline.js";

const STORAGE_KEY = "fabricalc-course";

/** @returns {string[]} The ids of the exercises. */
function solved() {
  try {
    return localStorage.getItem(STORAGE_KEY)?.split(" ") ?? [];
  } catch {
    return [];
  }
}

for (const figure of document.querySelectorAll("fabric-calc")) {
  figure.setAttribute("theme", document.documentElement.dataset.theme ?? "auto");
}

for (const output of document.querySelectorAll("output")) {
  const count = solved().filter((id) => id.startsWith(`${output.dataset.lesson}-`)).length;
  if (count > 0) output.textContent = `✓ ${count} of ${output.dataset.exercises} solved`;
}

addEventListener("fabricalc-goal", ({ target }) => {
  const exercise = /** @type {HTMLElement} */ (target);
  exercise.nextElementSibling?.setAttribute("open", "");
  try {
    localStorage.setItem(STORAGE_KEY, [...new Set([...solved(), exercise.id])].join(" "));
  } catch {
    // Storage is refused, so there is no count to keep.
  }
});

keepOffline();
