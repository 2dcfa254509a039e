// The bindings that wasm-bindgen generates from `web/engine`. engine.js is a copy of app.js.

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports>;
export function start_engine(): void;
export function work(request: Uint8Array, onProgress: (progress: number | Uint8Array) => void): Uint8Array<ArrayBuffer>;
export function evaluate(tool: string, input: string, names: string[], contents: Uint8Array[]): unknown;
export function open_link(link: string): unknown;
export function teach(question: string): string;
export class Scene {
  constructor(packed: Uint8Array);
  reply(question: string): string;
  free(): void;
}
