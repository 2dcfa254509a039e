// Making elements. Text is only ever given as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {() => void} onclick
 * @param {string} [name] What it does, where its text is only a sign.
 */
export function button(text, onclick, name) {
  return make("button", { type: "button", onclick, ...(name && { ariaLabel: name, title: name }) }, text);
}

/**
 * @param {[value: string, label: string][]} options
 * @param {{ value?: string, ariaLabel?: string | null }} properties
 * @returns {HTMLSelectElement}
 */
export function select(options, properties) {
  const made = make("select", {}, ...options.map(([value, label]) => make("option", { value }, label)));
  return Object.assign(made, properties);
}
