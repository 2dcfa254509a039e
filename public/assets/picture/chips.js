// The buttons that choose what the picture shows: rails and planes, layers, and a job's groups.

import { button, make } from "../dom.js";

/** @import { Choices, Controls } from "./scene.d.ts" */

/** With more classes than this, the rest have no button. */
const MOST_CHIPS = 16;

/**
 * @param {Controls} controls
 * @param {Choices} choices It changes these.
 * @param {(areTeams: boolean) => void} onChange
 * @returns {{ groups: HTMLElement[], refresh: () => void }}
 */
export function chips({ classings, hues, layers, teams }, choices, onChange) {
  /** @type {(() => void)[]} */
  const refreshers = [];
  /**
   * @param {string} text
   * @param {() => boolean} isOn
   * @param {(isOn: boolean) => void} turn
   * @param {string} [name]
   */
  const chip = (text, isOn, turn, name) => {
    const press = () => {
      const before = choices.teams;
      turn(!isOn());
      onChange(choices.teams !== before);
    };
    const made = button(text, press, name);
    refreshers.push(() => (made.ariaPressed = String(isOn())));
    return made;
  };
  /** @type {(title: string, members: HTMLElement[]) => HTMLElement[]} */
  const group = (title, members) => (members.length > 0 ? [make("div", { role: "group", ariaLabel: title }, make("span", {}, title), ...members)] : []);

  const classes = classings.flatMap(({ title, labels }, classing) => {
    const members = labels.slice(0, MOST_CHIPS).map((label, which) => {
      const isAlone = () => choices.alone?.[0] === classing && choices.alone[1] === which;
      const made = chip(label, isAlone, (isOn) => {
        choices.alone = isOn ? [classing, which] : null;
        // One plane by itself is told apart by its rails.
        choices.colourBy = isOn ? classings.length - 1 : 0;
      }, `Show ${title.toLowerCase()} ${label} alone`);
      refreshers.push(() => made.classList.toggle("hued", hues.length > 0 && choices.colourBy === classing));
      made.style.setProperty("--hue", `var(${hues[which % hues.length]})`);
      return made;
    });
    return group(title, members);
  });
  const networks = layers.map((label, place) => {
    const others = () => choices.layers.filter((layer) => layer !== place + 1);
    return chip(label, () => choices.layers.includes(place + 1), (isOn) => (choices.layers = isOn ? [...others(), place + 1] : others()));
  });
  const kinds = teams.map((label, place) => chip(label, () => choices.teams === place, (isOn) => (choices.teams = isOn ? place : null)));

  return {
    groups: [...group("Groups", kinds), ...classes, ...group("Layers", networks)],
    refresh: () => refreshers.forEach((refresh) => refresh()),
  };
}
