// The Embed panel, with which a teacher builds a calculator or an exercise, tries it, and copies it.

import { button, make, select } from "../dom.js";
import { blank, figures, keep, options, recall, whenShown } from "./plan.js";
import { address, SNIPPETS } from "./snippets.js";

/** @import { Plan, Subject } from "./plan.js" */

/** The preview follows once the teacher has paused for this long. */
const PAUSE_MS = 500;
/** @type {[string, string][]} */
const SIGNS = [[">=", "at least"], ["<=", "at most"], ["<", "under"], [">", "over"], ["=", "is"], ["!=", "is not"]];

/** @param {HTMLElement} element */
export function start(element) {
  return new Panel(element);
}

class Panel {
  /** @type {Subject} */
  #subject = { tool: "", title: "", link: "", inputs: [], parts: [], report: "" };
  #plan = blank();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #choices = make("div");
  #hosts = make("div", { className: "tabs", role: "group", ariaLabel: "Where it will go" });
  #note = make("p", { className: "caption" });
  #snippet = make("pre", { tabIndex: 0 });
  #copy = button("Copy", () => this.#copySnippet());
  #preview = make("div", { className: "preview" });

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#copy.ariaLive = "polite";
    const result = [make("h2", {}, "Paste this"), this.#hosts, make("header", {}, this.#note, this.#copy), this.#snippet];
    element.replaceChildren(this.#choices, make("div", {}, ...result, make("h2", {}, "As the reader will see it"), this.#preview));
    for (const host of Object.keys(SNIPPETS)) this.#hosts.append(button(host, () => this.#change((plan) => (plan.host = host))));
  }

  /** @param {Subject} subject */
  update(subject) {
    if (subject.tool !== this.#subject.tool) this.#plan = recall(subject.tool);
    this.#subject = subject;
    this.#layOut();
    this.#write();
  }

  /**
   * @param {(plan: Plan) => unknown} change
   * @param {boolean} [addsOrRemoves] Whether the choices have to be laid out again.
   */
  #change(change, addsOrRemoves = false) {
    change(this.#plan);
    keep(this.#subject.tool, this.#plan);
    if (addsOrRemoves) this.#layOut();
    this.#write();
  }

  #layOut() {
    const plan = this.#plan;
    const controls = () => [...this.#choices.querySelectorAll("input, select, button")];
    const focused = controls().indexOf(/** @type {Element} */ (document.activeElement));
    const guessable = /** @type {[string, string][]} */ ([["", "Nothing"], ...this.#figures(plan.guess)]);
    this.#choices.replaceChildren(
      group("The reader may change", "ticks", this.#subject.inputs.toSorted((a, b) => Number(b[2]) - Number(a[2])).map((input) => this.#tick(input))),
      group("Make it an exercise", "rows", [
        labelled("The task, in your words", this.#text(plan, "task", "Keep 90% throughput on {gpus} GPUs")),
        ...heading("The goal", plan.goal),
        ...plan.goal.map((condition) => this.#row(plan.goal, condition, "condition", [
          this.#menu(condition, 0, this.#figures(condition[0]), "Figure"),
          this.#menu(condition, 1, SIGNS, "Comparison"),
          this.#text(condition, 2, "90% or $12M", "Value"),
        ])),
        button("Add a condition to the goal", () => this.#change(() => plan.goal.push([this.#figures("")[0]?.[0] ?? "", ">=", ""]), true)),
        make("div", {}, labelled("The reader first guesses", this.#menu(plan, "guess", guessable)), ...(plan.guess ? [labelled("Within", this.#text(plan, "leeway", "10%"))] : [])),
        ...heading("Each student's own values, which they cannot change", plan.vary),
        ...plan.vary.map((item) => this.#row(plan.vary, item, "input", [
          this.#menu(item, 0, this.#subject.inputs.map(([key, label]) => [key, label]), "Input to vary"),
          this.#text(item, 1, "1k|2k|4k or 8..32", "Its values"),
        ])),
        button("Give each student their own value of an input", () => this.#change(() => plan.vary.push([this.#subject.inputs[0][0], ""]), true)),
      ]),
      group("Parts of the answer", "parts", this.#subject.parts.map((part) => this.#part(part))),
      make("div", { className: "actions" },
        labelled("Theme", this.#menu(plan, "theme", [["auto", "The reader's"], ["light", "Light"], ["dark", "Dark"]])),
        button("Forget these choices", () => this.#change(() => (this.#plan = blank()), true)),
        make("a", { href: "course.html", target: "_blank" }, "See a course built this way")),
    );
    /** @type {HTMLElement | undefined} */ (controls()[focused])?.focus();
  }

  /**
   * One that was chosen stays on offer, although this answer may not have it.
   * @param {string} chosen
   * @returns {[string, string][]}
   */
  #figures(chosen) {
    const known = figures(this.#subject);
    return !chosen || known.some(([name]) => name === chosen) ? known : [[chosen, chosen], ...known];
  }

  /** @param {Subject["inputs"][0]} input */
  #tick([key, label, isUsual]) {
    const box = make("input", { type: "checkbox", checked: this.#plan.inputs[key] ?? isUsual });
    box.onchange = () => this.#change((plan) => (plan.inputs[key] = box.checked));
    return make("label", { title: key }, box, label);
  }

  /** @param {Subject["parts"][0]} part */
  #part([key, label]) {
    /** @type {[string, string][]} */
    const times = [["always", "Shown"], ["guessed", "After the guess"], ["never", "Hidden"]];
    const menu = select(times.filter(([when]) => this.#plan.guess || when !== "guessed"), { value: whenShown(this.#plan, key) });
    menu.onchange = () => this.#change((plan) => (plan.parts[key] = menu.value));
    return labelled(label, menu);
  }

  /**
   * @template Item
   * @param {Item[]} list
   * @param {Item} item
   * @param {string} noun
   * @param {HTMLElement[]} controls
   */
  #row(list, item, noun, controls) {
    return make("div", {}, ...controls, button("✕", () => this.#change(() => list.splice(list.indexOf(item), 1), true), `Remove this ${noun}`));
  }

  /**
   * A field for `holder[key]`.
   * @template {string | number} Key
   * @param {Record<Key, string>} holder
   * @param {Key} key
   * @param {string} placeholder
   * @param {string | null} [ariaLabel]
   */
  #text(holder, key, placeholder, ariaLabel = null) {
    const input = make("input", { type: "text", value: holder[key], placeholder, ariaLabel });
    input.oninput = () => this.#change(() => (holder[key] = input.value));
    return input;
  }

  /**
   * A menu for `holder[key]`.
   * @template {string | number} Key
   * @param {Record<Key, string>} holder
   * @param {Key} key
   * @param {[string, string][]} choices
   * @param {string | null} [ariaLabel]
   */
  #menu(holder, key, choices, ariaLabel = null) {
    const menu = select(choices, { value: holder[key], ariaLabel });
    menu.onchange = () => this.#change(() => (holder[key] = menu.value), true);
    return menu;
  }

  #write() {
    const { title, link } = this.#subject;
    const embed = { site: new URL("./", location.href).href, title, link, options: options(this.#plan, this.#subject) };
    const { note, write } = SNIPPETS[this.#plan.host] ?? SNIPPETS.Iframe;
    [this.#note.textContent, this.#snippet.textContent, this.#copy.textContent] = [note, write(embed), "Copy"];
    for (const tab of this.#hosts.children) tab.ariaPressed = String(tab.textContent === this.#plan.host);

    const src = address(embed);
    clearTimeout(this.#timer);
    if (this.#preview.querySelector("iframe")?.getAttribute("src") === src) return;
    // A new frame, since a new address in the old one would add to the page's history.
    this.#timer = setTimeout(() => this.#preview.replaceChildren(make("iframe", { src, title: "Preview" })), PAUSE_MS);
  }

  async #copySnippet() {
    const text = this.#snippet.textContent ?? "";
    try {
      await navigator.clipboard.writeText(text);
      this.#copy.textContent = "Copied";
    } catch {
      prompt("Copy this:", text);
    }
  }
}

/**
 * @param {string} title
 * @param {string} className
 * @param {HTMLElement[]} members
 */
function group(title, className, members) {
  return make("fieldset", {}, make("legend", {}, title), make("div", { className }, ...members));
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function labelled(label, control) {
  control.ariaLabel = label;
  return make("label", { title: label }, make("span", {}, label), control);
}

/**
 * @param {string} words
 * @param {unknown[]} rows It is left out while there are none.
 */
function heading(words, rows) {
  return rows.length > 0 ? [make("span", { className: "heading" }, words)] : [];
}
