// The task of an embedded calculator: the student's own numbers, their guess, and the goal. The engine judges.

import { make } from "../dom.js";
import { loadHere } from "../runner.js";

/** @import { Act } from "../lazy.js" */
/** @typedef {{ text: string, isMet: boolean }} Outcome */
/** @typedef {{ query: string, tool: string, isBusy: boolean, isEdited: boolean, report: string }} Situation */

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
  /** @type {{ input: Record<string, unknown>, link: string } | null} */
  #report = null;
  /** The student whose numbers are in force. */
  #student = /** @type {string | null} */ (null);
  /** @type {Map<string, string>} */
  #dealt = new Map();
  /** @type {Outcome | null} */
  #guessed = null;
  /** The link of the scenario that the guess was about. */
  #guessedAt = "";
  #guesses = 0;
  /** Whether the goal was met before the student had done anything; `null` until that is known. */
  #wasMetAtFirst = /** @type {boolean | null} */ (null);
  #wasMet = false;
  #teach;
  #root;

  #task = make("p", { className: "task" });
  #name = make("input", { type: "text", autocomplete: "off", required: true });
  #naming = form("Your name or student number", this.#name, "Get my numbers", () => this.#deal(this.#name.value));
  #said = make("input", { type: "text", autocomplete: "off" });
  #hint = make("small", { ariaLive: "polite" });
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
    this.#root = make("div", { className: "exercise", role: "group", ariaLabel: "Exercise" }, this.#task, this.#naming, this.#guessing, news);
    element.replaceChildren(this.#root);
  }

  /**
   * @param {Situation} situation
   * @param {Act} act
   */
  update({ query, tool, isBusy, isEdited, report }, act) {
    [this.#options, this.#tool, this.#act] = [new URLSearchParams(query), tool, act];
    this.#report = report && !isBusy ? JSON.parse(report) : null;
    const setting = JSON.stringify([tool, ...["task", "goal", "guess", "vary", "student"].map((key) => this.#option(key))]);
    if (setting !== this.#setting) {
      [this.#setting, this.#student, this.#guessed, this.#guesses, this.#wasMet] = [setting, null, null, 0, false];
      this.#root.hidden = !["task", "goal", "guess", "vary"].some((key) => this.#option(key));
      this.#naming.hidden = !this.#option("vary") || Boolean(this.#option("student"));
      // A quick student may be ahead of this script.
      this.#wasMetAtFirst = isEdited ? false : null;
      if (this.#naming.hidden) return this.#deal(this.#option("student"));
    }
    if (isEdited) this.#wasMetAtFirst ??= false;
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
    [this.#student, this.#naming.hidden] = [student.trim(), true];
    // The report is for other numbers, and nothing is judged until the next one comes.
    if (this.#dealt.size > 0) this.#report = null;
    for (const [input, value] of this.#dealt) this.#act("set", input, value);
    if (this.#report) this.#judge();
  }

  #guess() {
    if (!this.#report) return;
    const { answer, refusal } = this.#ask("guess", { said: this.#said.value });
    if (refusal) return void (this.#hint.textContent = `${refusal}.`);
    [this.#guessed, this.#guessedAt] = [/** @type {Outcome} */ (answer), this.#report.link];
    if (this.#guesses++ === 0) this.#act("reveal", "", "");
    this.#judge();
  }

  #judge() {
    /** @type {(whole: string, key: string) => string} */
    const filled = (whole, key) => {
      if (this.#student === null || !this.#report) return this.#dealt.get(key) ?? "…";
      return String(this.#dealt.get(key) ?? this.#report.input[key.replaceAll("-", "_")] ?? whole);
    };
    this.#task.textContent = this.#option("task").replace(/\{([a-z_-]+)\}/g, filled);
    this.#guessing.hidden = !this.#option("guess") || this.#student === null;
    if (this.#student === null) return this.#naming.hidden ? undefined : this.#show([], "");
    if (!this.#report) return this.#show([], "Nothing can be checked while there is a problem with the inputs. It is named below.");

    const goal = this.#ask("goal", { goal: this.#option("goal") });
    const hint = this.#option("guess") ? this.#ask("hint", {}) : { answer: "" };
    const refusal = goal.refusal ?? hint.refusal;
    if (refusal) return this.#show([], `This exercise cannot be checked: ${refusal}`);
    this.#hint.textContent = String(hint.answer);
    const conditions = /** @type {Outcome[]} */ (goal.answer);
    const isReached = conditions.every((own) => own.isMet);
    if (this.#option("guess")) return this.#showGuess(conditions, isReached, this.#report.link);
    this.#wasMetAtFirst ??= isReached && conditions.length > 0;
    if (this.#wasMetAtFirst) return this.#show(conditions, "This goal is met from the start, so there is nothing to solve. Tell whoever set it.");
    const isMet = isReached && conditions.length > 0;
    this.#show(conditions, isMet ? "Solved." : "", isMet);
  }

  /**
   * The conditions show their figures, and so wait for the guess. By itself a guess lapses when the inputs change.
   * @param {Outcome[]} conditions
   * @param {boolean} isReached
   * @param {string} link
   */
  #showGuess(conditions, isReached, link) {
    const isCurrent = link === this.#guessedAt;
    if (!isCurrent && conditions.length === 0) this.#guessed = null;
    if (!this.#guessed) return this.#show([], "");
    const guess = isCurrent ? this.#guessed : { ...this.#guessed, text: `Your guess, before you changed the inputs. ${this.#guessed.text}` };
    const isMet = isReached && guess.isMet;
    const solved = this.#guesses > 1 ? `Solved, with ${this.#guesses} guesses.` : "Solved.";
    this.#show([guess, ...conditions], isMet ? solved : guess.isMet ? "" : "Look at what is shown below, and try again.", isMet);
  }

  /**
   * The host is told each time that the goal comes to be met.
   * @param {Outcome[]} outcomes
   * @param {string} verdict
   */
  #show(outcomes, verdict, isMet = false) {
    const item = (/** @type {Outcome} */ own) => make("li", { className: own.isMet ? "met" : "" }, make("b", {}, own.isMet ? "✓ Yes" : "✕ Not yet"), own.text);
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
