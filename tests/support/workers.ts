/**
 * Runs in the page before it starts. A worker that replies leaves its URL in the body's `data-answered-by`.
 * The answer alone proves nothing, because the page falls back to its main thread when a worker fails.
 */
export function watchWorkers() {
  window.Worker = class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      super(url, options);
      this.addEventListener("message", ({ data }) => {
        if (data instanceof Uint8Array) document.body.dataset.answeredBy = String(url);
      });
    }
  };
}
