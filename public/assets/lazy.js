// Hands an element of the page to a script that loads when it is first needed.

/**
 * What a script may ask of the page: to `set` or `toggle` an input, or to `reveal` what waits for a guess.
 * @typedef {(verb: string, input: string, value: string) => void} Act
 */

/** @type {WeakMap<HTMLElement, Promise<{ update(data: unknown, act: Act, bytes: Uint8Array): void }>>} */
const keepers = new WeakMap();
/** @type {WeakMap<HTMLElement, Uint8Array>} The bytes of each element's latest news, by which older news is told. */
const latest = new WeakMap();

/**
 * @param {string} script Its `start` takes the element, and gives what keeps that up to date.
 * @param {HTMLElement} element
 * @param {string} data JSON.
 * @param {Uint8Array} bytes
 * @param {Act} act
 */
export function show(script, element, data, bytes, act) {
  // The bytes are a window on the module's memory, which moves on.
  const copy = bytes.slice();
  const keeper = keepers.get(element) ?? import(`./${script}.js`).then(({ start }) => start(element));
  keepers.set(element, keeper);
  latest.set(element, copy);
  keeper.then(
    (own) => latest.get(element) === copy && latest.delete(element) && own.update(JSON.parse(data), act, copy),
    () => {
      keepers.delete(element);
      element.textContent = "This part could not be loaded. Check the connection, then reload.";
    },
  );
}
