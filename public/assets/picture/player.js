// Playing a story a phase at a time, each with its caption.

import { button, make, select } from "../dom.js";

/** @import { Range, Story } from "./scene.d.ts" */

/** A phase lasts long enough to read its caption. */
const LEAST_MS = 2500;
const MS_PER_LETTER = 35;

export class Player {
  element = make("div", { className: "player", hidden: true });
  /** @type {Story[]} */
  #stories = [];
  #story = 0;
  /** @type {number | null} */
  #phase = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #title = make("span");
  #play = button("Play", () => (this.#timer ? this.#pause() : this.#go(this.#phase === this.#last ? 0 : (this.#phase ?? 0), true)));
  #back = button("‹", () => this.#go(Math.max(0, (this.#phase ?? 0) - 1), false), "Previous phase");
  #next = button("›", () => this.#go(Math.min(this.#last, (this.#phase ?? -1) + 1), false), "Next phase");
  #stop = button("Stop", () => (this.#play.focus(), this.#go(null, false)));
  #caption = make("p", { className: "phase", ariaLive: "polite" });
  #onPhase;

  /** @param {(phase: [number, number] | null, range: Range | null) => void} onPhase */
  constructor(onPhase) {
    this.#onPhase = onPhase;
    this.element.append(make("div", { className: "actions" }, this.#play, this.#back, this.#next, this.#title, this.#stop), this.#caption);
    new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting || this.#pause()).observe(this.element);
  }

  /**
   * It keeps its place if they are the same stories with other words.
   * @param {Story[]} stories
   */
  offer(stories) {
    const outline = (/** @type {Story[]} */ all) => all.map(({ title, phases }) => `${title} ${phases.length}`).join();
    const areNew = outline(stories) !== outline(this.#stories);
    this.#stories = stories;
    this.element.hidden = stories.length === 0;
    if (areNew) {
      const menu = select(stories.map(({ title }) => [title, title]), { ariaLabel: "What to play" });
      menu.onchange = () => {
        [this.#story, this.#phase] = [menu.selectedIndex, null];
        this.#go(0, Boolean(this.#timer));
      };
      this.#title.replaceChildren(stories.length > 1 ? menu : (stories[0]?.title ?? ""));
      this.#story = 0;
      this.leave();
    }
    this.#say();
  }

  /** Leaves the story, and the view where it is. */
  leave() {
    this.#phase = null;
    this.#pause();
    this.#onPhase(null, null);
  }

  get #last() {
    return this.#stories[this.#story].phases.length - 1;
  }

  /**
   * @param {number | null} phase
   * @param {boolean} goesOn
   */
  #go(phase, goesOn) {
    this.#pause();
    this.#phase = phase;
    const own = phase === null ? null : this.#stories[this.#story].phases[phase];
    if (goesOn && own && phase !== null) {
      const advance = () => (phase < this.#last ? this.#go(phase + 1, true) : this.#pause());
      this.#timer = setTimeout(advance, LEAST_MS + MS_PER_LETTER * own.caption.length);
    }
    this.#onPhase(phase === null ? null : [this.#story, phase], own?.range ?? [0, 1]);
    this.#say();
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#say();
  }

  #say() {
    const phase = this.#phase;
    const words = phase === null ? "" : `${phase + 1} of ${this.#last + 1}. ${this.#stories[this.#story].phases[phase].caption}`;
    if (this.#caption.textContent !== words) this.#caption.textContent = words;
    this.#play.textContent = this.#timer ? "Pause" : "Play";
    this.#stop.hidden = phase === null;
    this.element.classList.toggle("playing", Boolean(this.#timer));
  }
}
