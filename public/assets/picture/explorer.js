// The explorable picture of a fabric. The engine lays it out and draws it; this holds the controls around it.

import { button, make } from "../dom.js";
import { loadHere } from "../runner.js";
import { Camera } from "./camera.js";
import { chips } from "./chips.js";
import { follow } from "./gestures.js";
import { Player } from "./player.js";

/** @import { Act } from "../lazy.js" */
/** @import { Scene } from "../engine.js" */
/** @import { Choice, Choices, Controls, Line, Range, Target } from "./scene.d.ts" */

/** A picture that has no width yet, behind another tab, is drawn this wide for printing. */
const USUAL_WIDTH = 820;
/** A finger cannot pick out anything narrower than this, in pixels, and zooms in instead. */
const FINGER = 14;
/** Two frames this far apart have missed one. */
const LATE_MS = 25;
/** The picture is at rest once it has been still for this long. */
const SETTLE_MS = 150;
const HELP = "Drag or use the arrow keys to pan. Pinch, Ctrl and the wheel, or + and − zoom; 0 shows all.";

let lists = 0;

/** @param {HTMLElement} element */
export async function start(element) {
  return new Explorer(element, (await loadHere()).Scene);
}

class Explorer {
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Controls | undefined} */
  #controls;
  /** @type {Choices} */
  #choices = { layers: [], colourBy: 0, alone: null, teams: null, phase: null, chosen: null };
  #page = { title: "", locked: /** @type {string[]} */ ([]), act: /** @type {Act} */ (() => {}) };
  #camera = new Camera(() => this.#redraw());
  #player = new Player((phase, range) => {
    this.#choices.phase = phase;
    if (range) this.#camera.fly(range);
  });
  #refreshChips = () => {};
  #frame = 0;
  #drawnWidth = 0;
  #drawnAt = -Infinity;
  #isSlow = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #settling;
  #SceneClass;

  #hints = make("datalist", { id: `names-${lists++}` });
  #search = make("input", { type: "search",  ariaLabel: "Find a device, port or GPU", autocomplete: "off" });
  #chips = make("div", { className: "chips" });
  #drawing = make("div");
  #tip = make("div", { className: "tip", hidden: true });
  #view = make("div", { className: "figure view", tabIndex: 0, role: "application" }, this.#drawing, this.#tip);
  #card = make("div", { className: "chosen", role: "status" });
  #rows = make("tbody");
  #table = make("details", { ontoggle: () => this.#fillTable() }, make("summary", {}, "What is in view, as a table"));

  /**
   * @param {HTMLElement} element
   * @param {typeof Scene} SceneClass
   */
  constructor(element, SceneClass) {
    this.#SceneClass = SceneClass;
    this.#search.setAttribute("list", this.#hints.id);
    this.#search.oninput = () => this.#hints.replaceChildren(...this.#find(this.#search.value).hints.map((value) => make("option", { value })));
    // A sandboxed frame may not submit a form, so this is none.
    this.#search.onkeydown = (event) => void (event.key === "Enter" && this.#seek());
    
    const finder = make("div", {}, this.#search, this.#hints);
    const buttons = [
      button("−", () => this.#closeIn(0.4), "Zoom out"),
      button("+", () => this.#closeIn(2.5), "Zoom in"),
      button("Show all", () => this.#camera.fly([0, 1])),
      button("Save SVG", () => this.#save()),
    ];
    const head = make("thead", {}, make("tr", {}, make("th", {}, "Kind"), make("th", {}, "What")));
    this.#table.append(make("div", { className: "scroller", tabIndex: 0, role: "group", ariaLabel: "What is in view" }, make("table", {}, head, this.#rows)));
    element.replaceChildren(make("div", { className: "actions toolbar" }, finder, ...buttons), this.#chips, this.#view, this.#player.element, this.#card, this.#table);
    follow(this.#view, this.#camera, {
      gutter: () => this.#controls?.gutter ?? 0,
      onTap: (point, isTouch) => this.#tap(point, isTouch),
      onHover: (point) => this.#hover(point),
      onEscape: () => this.#choose(null),
    });
    const sizes = new ResizeObserver(() => {
      if (element.isConnected) return void (this.#width !== this.#drawnWidth && this.#redraw());
      // A scene may hold tens of megabytes, which should not wait for the collector.
      sizes.disconnect();
      this.#scene?.free();
      this.#scene = undefined;
    });
    sizes.observe(this.#view);
  }

  /**
   * @param {{ title: string, locked: string[] }} page
   * @param {Act} act
   * @param {Uint8Array} packed
   */
  update(page, act, packed) {
    this.#scene?.free();
    [this.#scene, this.#page] = [new this.#SceneClass(packed), { ...page, act }];
    const [before, controls] = [this.#controls, /** @type {Controls} */ (this.#ask("controls"))];
    this.#controls = controls;
    this.#view.ariaLabel = `${page.title}. ${HELP}`;
    this.#search.placeholder = `Find ${controls.examples.join(", ")}`;
    this.#camera.narrowest = controls.narrowest;
    if (before?.devices !== controls.devices) this.#camera.jump([0, 1]);

    const offered = (/** @type {Controls | undefined} */ own) => JSON.stringify([own?.classings, own?.layers, own?.teams]);
    if (offered(before) !== offered(controls)) {
      Object.assign(this.#choices, { layers: [], colourBy: 0, alone: null, teams: controls.teams.length > 0 ? controls.teams.length - 1 : null });
      const { groups, refresh } = chips(controls, this.#choices, (areTeams) => {
        // A phase shows groups of its own.
        if (areTeams) this.#player.leave();
        this.#redraw();
      });
      this.#chips.replaceChildren(...groups);
      this.#refreshChips = refresh;
    }
    this.#player.offer(controls.stories);

    const isAsked = controls.chosen !== null && controls.chosen !== before?.chosen && controls.chosen !== this.#choices.chosen;
    const name = isAsked ? controls.chosen : this.#choices.chosen;
    const target = name === null ? null : this.#find(name).target;
    this.#choose(target);
    if (isAsked && target) this.#camera.fly(target.range);
    this.#draw();
  }

  get #width() {
    return this.#view.clientWidth || USUAL_WIDTH;
  }

  get #lens() {
    return { ...this.#choices, width: this.#width, range: this.#camera.range };
  }

  /** @param {unknown} question */
  #ask(question) {
    return JSON.parse(this.#scene?.reply(JSON.stringify(question)) ?? "null");
  }

  /**
   * @param {string} text
   * @returns {{ target: Target | null, hints: string[] }}
   */
  #find(text) {
    return this.#ask({ find: text });
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame((now) => {
      // A machine that has once fallen behind draws without smoothing while the picture moves.
      const sinceLast = now - this.#drawnAt;
      this.#isSlow ||= sinceLast > LATE_MS && sinceLast < SETTLE_MS;
      this.#view.classList.toggle("hurried", this.#isSlow && sinceLast < SETTLE_MS);
      this.#drawnAt = now;
      this.#draw();
    });
  }

  #settle() {
    this.#view.classList.remove("hurried");
    this.#fillTable();
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    if (!this.#scene) return;
    const lens = this.#lens;
    // The markup is made, and escaped, by `fabricalc_figures::drawing`.
    this.#drawing.innerHTML = this.#scene.reply(JSON.stringify({ draw: lens }));
    [this.#drawnWidth, this.#tip.hidden] = [lens.width, true];
    this.#refreshChips();
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#settle(), SETTLE_MS);
  }

  /**
   * Zooms on what is selected, if that is in view.
   * @param {number} factor
   */
  #closeIn(factor) {
    const [[left, right], name] = [this.#camera.range, this.#choices.chosen];
    const range = (name !== null && this.#find(name).target?.range) || this.#camera.range;
    const own = (range[0] + range[1]) / 2;
    const [centre, half] = [left < own && own < right ? own : (left + right) / 2, (right - left) / factor / 2];
    this.#camera.fly([centre - half, centre + half]);
  }

  #seek() {
    const text = this.#search.value.trim();
    const { target, hints } = this.#find(text);
    const found = target ?? (hints.length === 1 ? this.#find(hints[0]).target : null);
    this.#choose(found?.name ? found : null);
    if (found) return this.#camera.fly(found.range);
    const like = hints.length > 0 ? ` Names that hold it: ${hints.join(", ")}.` : "";
    if (text) this.#card.replaceChildren(`Nothing here is called "${text}".${like}`);
  }

  /** @param {Target} target */
  #allowed(target) {
    return target.choices.filter(({ action }) => !this.#page.locked.includes(Object.values(action)[0].input));
  }

  /** @param {Choice} choice */
  #take({ action }) {
    const [[verb, { input, value }]] = Object.entries(action);
    this.#page.act(verb.toLowerCase(), input, value);
  }

  /** @param {Target | null} target */
  #choose(target) {
    const hadFocus = this.#card.contains(document.activeElement);
    this.#choices.chosen = target?.name ?? null;
    this.#card.replaceChildren();
    if (target) {
      const choices = this.#allowed(target).map((choice) => button(choice.label, () => this.#take(choice)));
      const own = [button("Zoom to it", () => this.#camera.fly(target.range)), button("✕", () => this.#choose(null), "Select nothing")];
      this.#card.append(make("p", {}, target.text), make("div", { className: "actions" }, ...choices, ...own));
    } else {
      const verb = this.#controls?.atOnce;
      const offer = verb && !this.#page.locked.includes(verb.input) ? `, or a switch to ${verb.label.toLowerCase()}` : "";
      this.#card.append(make("p", { className: "idle" }, `Select anything to read about it${offer}. Drag to pan, and pinch or Ctrl-scroll to zoom.`));
    }
    if (hadFocus) (this.#card.querySelector("button") ?? this.#view).focus({ preventScroll: true });
    this.#redraw();
  }

  /**
   * @param {[number, number]} point
   * @param {boolean} isTouch
   */
  #tap(point, isTouch) {
    /** @type {Target | null} */
    const target = this.#ask({ point: [this.#lens, point] });
    if (target && target.name === null) return this.#camera.fly(target.range);
    if (target && isTouch && target.width > 0 && target.width < FINGER) {
      const [centre, half] = [(target.range[0] + target.range[1]) / 2, this.#camera.width / 10];
      return this.#camera.fly([centre - half, centre + half]);
    }
    const atOnce = target && this.#allowed(target).find((choice) => choice.isImmediate);
    this.#choose(target);
    if (atOnce) this.#take(atOnce);
  }

  /** @param {[number, number] | null} point */
  #hover(point) {
    /** @type {Target | null} */
    const target = point && this.#ask({ point: [this.#lens, point] });
    this.#tip.hidden = !target;
    this.#view.classList.toggle("pointing", Boolean(target));
    if (!target || !point) return;
    const effect = target.name === null ? "Zoom in" : this.#allowed(target).find((choice) => choice.isImmediate)?.label;
    this.#tip.textContent = target.text + (effect ? `\nSelect to ${effect[0].toLowerCase()}${effect.slice(1)}` : "");
    this.#tip.classList.toggle("leftward", point[0] > this.#width / 2);
    Object.assign(this.#tip.style, { left: `${point[0]}px`, top: `${point[1]}px` });
  }

  #fillTable() {
    if (!this.#table.open || !this.#scene) return;
    const hadFocus = this.#rows.contains(document.activeElement);
    const row = (/** @type {Line} */ { kind, text, name, range }) => {
      const go = () => (name === null ? this.#camera.fly(/** @type {Range} */ (range)) : this.#choose(this.#find(name).target));
      return make("tr", {}, make("td", {}, kind), make("td", {}, name || range ? button(text, go) : text));
    };
    this.#rows.replaceChildren(...this.#ask({ table: this.#lens }).map(row));
    if (hadFocus) (this.#card.querySelector("button") ?? this.#rows.querySelector("button"))?.focus({ preventScroll: true });
  }

  #save() {
    const style = getComputedStyle(this.#view);
    const markup = this.#drawing.innerHTML.replace(/="var\((--[a-z-]+)\)"/g, (_, name) => `="${style.getPropertyValue(name)}"`);
    const href = URL.createObjectURL(new Blob([markup.replaceAll("&nbsp;", " ")], { type: "image/svg+xml" }));
    make("a", { href, download: `${this.#page.title.toLowerCase().replaceAll(" ", "-")}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
