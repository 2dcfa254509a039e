// The task of an embedded calculator: the student's own numbers, their guess, and the goal. The engine judges.

import { make } from "../dom.js";
import { loadHere } from "../runner.js";

/** @import { Act } from "../lazy.js" */
/** @typedef {{ text: string, isMet: boolean }} Outcome */
/** @typedef {{ query: string, tool: string, isBusy: boolean, report: string }} Situation */

/** @param {HTMLElement} element */
export async function start(element) {
  return new Exercise(element, (await loadHere()).teach);
}

class Exercise {
  #options = new URLSearchParams();
  /** What the task was last set up for. */
  #setting = "";
  #tool = "";
  /** @type {Act} */
  #act = () => {};
  /** @type {{ input: Record<string, unknown> } | null} */
  #report = null;
  /** The student whose numbers are in force. */
  #student = /** @type {string | null} */ (null);
  /** @type {Map<string, string>} */
  #dealt = new Map();
  /** @type {Outcome | null} */
  #guessed = null;
  #guesses = 0;
  #wasMet = false;
  #teach;
  #root;

  #task = make("p", { className: "task" });
  #name = make("input", { type: "text", autocomplete: "off", required: true });
  #naming = form("Your name or student number", this.#name, "Get my numbers", () => this.#deal(this.#name.value));
  #said = make("input", { type: "text", autocomplete: "off" });
  #hint = make("small");
  #guessing = form("Your answer", this.#said, "Check", () => this.#guess());
  #outcomes = make("ul", { className: "outcomes" });
  #verdict = make("p", { className: "standing" });

  /**
   * @param {HTMLElement} element
   * @param {(question: string) => string} teach
   */
  constructor(element, teach) {
    this.#teach = teach;
    this.#guessing.append(this.#hint);
    const news = make("div", { role: "status" }, this.#outcomes, this.#verdict);
    this.#root = make("section", { className: "exercise", ariaLabel: "Exercise" }, this.#task, this.#naming, this.#guessing, news);
    element.replaceChildren(this.#root);
  }

  /**
   * @param {Situation} situation
   * @param {Act} act
   */
  update({ query, tool, isBusy, report }, act) {
    [this.#options, this.#tool, this.#act] = [new URLSearchParams(query), tool, act];
    this.#report = report && !isBusy ? JSON.parse(report) : null;
    const setting = JSON.stringify([tool, ...["task", "goal", "guess", "vary", "student"].map((key) => this.#option(key))]);
    if (setting !== this.#setting) {
      [this.#setting, this.#student, this.#guessed, this.#guesses, this.#wasMet] = [setting, null, null, 0, false];
      this.#root.hidden = !["task", "goal", "guess", "vary"].some((key) => this.#option(key));
      this.#naming.hidden = !this.#option("vary") || Boolean(this.#option("student"));
      if (this.#naming.hidden) return this.#deal(this.#option("student"));
    }
    if (!isBusy) this.#judge();
  }

  /** @param {string} key */
  #option(key) {
    return this.#options.get(key)?.trim() ?? "";
  }

  /**
   * @param {string} ask
   * @param {object} more
   * @returns {{ answer?: unknown, refusal?: string }}
   */
  #ask(ask, more) {
    return JSON.parse(this.#teach(JSON.stringify({ ask, report: this.#report, guess: this.#option("guess"), ...more })));
  }

  /** @param {string} student */
  #deal(student) {
    const { answer, refusal } = this.#ask("deal", { tool: this.#tool, vary: this.#option("vary"), student });
    if (refusal) return this.#show([], `This exercise is set up wrongly: ${refusal}`);
    this.#dealt = new Map(/** @type {[string, string][]} */ (answer));
    [this.#student, this.#guessed] = [student.trim(), null];
    // The report is for other numbers, and nothing is judged until the next one comes.
    if (this.#dealt.size > 0) this.#report = null;
    for (const [input, value] of this.#dealt) this.#act("set", input, value);
    this.#judge();
  }

  #guess() {
    if (!this.#report) return;
    const { answer, refusal } = this.#ask("guess", { said: this.#said.value });
    if (refusal) return void (this.#verdict.textContent = `${refusal}.`);
    this.#guessed = /** @type {Outcome} */ (answer);
    if (this.#guesses++ === 0) this.#act("reveal", "", "");
    this.#judge();
  }

  #judge() {
    const value = (/** @type {string} */ key) => this.#dealt.get(key) ?? this.#report?.input[key.replaceAll("-", "_")];
    this.#task.textContent = this.#option("task").replace(/\{([a-z-]+)\}/g, (_, key) => String((this.#student !== null && value(key)) || "…"));
    this.#guessing.hidden = !this.#option("guess") || this.#student === null;
    if (this.#student === null) return this.#naming.hidden ? undefined : this.#show([], "");
    if (!this.#report) return this.#show([], this.#option("goal") && "The goal is checked once every input is in force.");

    const goal = this.#ask("goal", { goal: this.#option("goal") });
    const hint = this.#option("guess") ? this.#ask("hint", {}) : { answer: "" };
    const refusal = goal.refusal ?? hint.refusal;
    if (refusal) return this.#show([], `This exercise cannot be checked: ${refusal}`);
    this.#hint.textContent = String(hint.answer);
    const outcomes = [.../** @type {Outcome[]} */ (goal.answer), ...(this.#guessed ? [this.#guessed] : [])];
    const isMet = outcomes.length > 0 && outcomes.every((own) => own.isMet) && (!this.#option("guess") || this.#guessed !== null);
    this.#show(outcomes, isMet ? "Solved." : "", isMet);
  }

  /**
   * The host is told each time that the goal comes to be met.
   * @param {Outcome[]} outcomes
   * @param {string} verdict
   */
  #show(outcomes, verdict, isMet = false) {
    const item = (/** @type {Outcome} */ own) => make("li", { className: own.isMet ? "met" : "" }, make("b", {}, own.isMet ? "✓ Met" : "✕ Not met"), own.text);
    this.#outcomes.replaceChildren(...outcomes.map(item));
    this.#verdict.textContent = verdict;
    this.#root.classList.toggle("solved", isMet);
    if (isMet && !this.#wasMet) {
      parent.postMessage({ fabricalc: "goal", student: this.#student || null, guesses: this.#guesses, report: this.#report }, "*");
    }
    this.#wasMet = isMet;
  }
}

/**
 * A sandboxed frame may not submit a form, so this is none.
 * @param {string} label
 * @param {HTMLInputElement} input
 * @param {string} action
 * @param {() => void} submit
 */
function form(label, input, action, submit) {
  const go = () => input.reportValidity() && submit();
  input.onkeydown = (event) => void (event.key === "Enter" && go());
  return make("div", { className: "asking", hidden: true }, make("label", {}, label, input), make("button", { type: "button", onclick: go }, action));
}
