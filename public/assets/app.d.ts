// The bindings that wasm-bindgen generates from `web/page` as app.js.

export default function init(): Promise<unknown>;
export function mount(root: HTMLElement, embedded: boolean): void;
