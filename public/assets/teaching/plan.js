// What a teacher has chosen in the Embed panel. It is kept in the browser, for each tool.

/**
 * @typedef {object} Plan
 * @property {Record<string, boolean>} inputs Those whose ticks were changed.
 * @property {Record<string, string>} parts When each is shown, where that was chosen: `always`, `guessed` or `never`.
 * @property {string} task
 * @property {[figure: string, sign: string, value: string][]} goal
 * @property {string} guess
 * @property {string} leeway
 * @property {[input: string, values: string][]} vary
 * @property {string} theme
 * @property {string} host
 */

/**
 * @typedef {object} Subject
 * @property {string} tool
 * @property {string} title
 * @property {string} link
 * @property {[key: string, label: string, isUsual: boolean][]} inputs
 * @property {[key: string, label: string][]} parts
 * @property {string} report JSON, or nothing.
 */

/** @returns {Plan} */
export function blank() {
  return { inputs: {}, parts: {}, task: "", goal: [], guess: "", leeway: "", vary: [], theme: "auto", host: "Iframe" };
}

/**
 * @param {string} tool
 * @returns {Plan}
 */
export function recall(tool) {
  try {
    return { ...blank(), ...JSON.parse(localStorage.getItem(`fabricalc-embed-${tool}`) ?? "{}") };
  } catch {
    return blank();
  }
}

/**
 * @param {string} tool
 * @param {Plan} plan
 */
export function keep(tool, plan) {
  try {
    localStorage.setItem(`fabricalc-embed-${tool}`, JSON.stringify(plan));
  } catch {
    // Storage is refused, so the choices last as long as the panel.
  }
}

/**
 * With a guess, a part waits for it unless the teacher says otherwise.
 * @param {Plan} plan
 * @param {string} key
 */
export function whenShown(plan, key) {
  const chosen = plan.parts[key] ?? "guessed";
  return chosen === "guessed" && !plan.guess ? "always" : chosen;
}

/**
 * The embed's options, without those that would say nothing.
 * @param {Plan} plan
 * @param {Subject} subject
 * @returns {[string, string][]}
 */
export function options(plan, subject) {
  const inputs = subject.inputs.filter(([key, , isUsual]) => plan.inputs[key] ?? isUsual).map(([key]) => key);
  const shown = (/** @type {string} */ when) => subject.parts.map(([key]) => key).filter((key) => whenShown(plan, key) === when);
  const [always, guessed, never] = ["always", "guessed", "never"].map(shown);
  /** @type {[string, string, boolean?][]} */
  const all = [
    ["inputs", inputs.join(), true],
    ["theme", plan.theme],
    ["parts", always.join(), plan.guess ? always.length > 0 : never.length > 0],
    ["reveal", guessed.join(), Boolean(plan.guess) && never.length > 0],
    ["task", plan.task.trim()],
    ["goal", plan.goal.filter(([, , value]) => value.trim()).map((condition) => condition.join("")).join("; ")],
    ["guess", plan.guess && plan.leeway.trim() ? `${plan.guess}~${plan.leeway.trim()}` : plan.guess],
    ["vary", plan.vary.filter(([, values]) => values.trim()).map((item) => item.join("=")).join("; ")],
  ];
  return all.filter(([, value, isNeeded]) => isNeeded ?? value).map(([name, value]) => [name, value]);
}

/**
 * The figures that a goal or a guess can name, each with its value now.
 * @param {Subject} subject
 * @returns {[name: string, label: string][]}
 */
export function figures({ tool, report }) {
  const { result = {}, input = {} } = JSON.parse(report || "{}");
  /** @type {(value: unknown, path: string) => [string, string][]} */
  const flat = (value, path) => {
    if (value === null || (Array.isArray(value) && value.some((item) => typeof item === "object"))) return [];
    if (typeof value === "object" && !Array.isArray(value)) return Object.entries(value).flatMap(([key, own]) => flat(own, path ? `${path}.${key}` : key));
    const digits = Number.isInteger(value) ? 21 : 4;
    const now = typeof value === "number" ? value.toLocaleString("en", { maximumSignificantDigits: digits }) : String(value).slice(0, 24);
    return [[path, `${path.replace(/^input\./, "the input ").replaceAll(".", ": ").replaceAll("_", " ")} (${now})`]];
  };
  /** @type {[string, string][]} */
  const ofDesign = "layout" in input && tool !== "size" ? [["size:cost_usd", "the design's cost"], ["size:switches", "the design's switches"]] : [];
  return [...flat(result, ""), ...ofDesign, ...flat(input, "input")];
}
