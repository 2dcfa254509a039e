// Runs requests in workers. Each lane has one worker and wants only its latest request.

/** How long an unwanted job may go on. Starting a new worker costs more than letting a short job finish. */
const PATIENCE_MS = 120;

/**
 * @typedef {object} Job
 * @property {Uint8Array} request
 * @property {(done: number) => void} onProgress
 * @property {(reply: Uint8Array | null | undefined) => void} resolve
 * @property {(error: Error) => void} reject
 */

class Lane {
  /** @type {Worker | undefined} */
  #worker;
  #isReady = false;
  /** @type {Job | undefined} */
  #running;
  /** @type {Job | undefined} */
  #waiting;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {Job} job */
  submit(job) {
    this.#waiting?.resolve(null);
    this.#waiting = job;
    if (this.#running) {
      this.#timer ??= setTimeout(() => this.#stop((unwanted) => unwanted.resolve(null)), PATIENCE_MS);
    } else {
      this.#next();
    }
  }

  #next() {
    clearTimeout(this.#timer);
    [this.#running, this.#waiting, this.#timer] = [this.#waiting, undefined, undefined];
    if (!this.#running) return;
    try {
      this.#worker ??= this.#start();
      this.#worker.postMessage(this.#running.request);
    } catch {
      this.#stop((job) => job.resolve(undefined));
    }
  }

  /** @returns {Worker} */
  #start() {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    /** @param {MessageEvent<"ready" | number | Uint8Array>} event */
    worker.onmessage = ({ data }) => {
      if (data === "ready") {
        this.#isReady = true;
      } else if (typeof data === "number") {
        this.#running?.onProgress(data);
      } else {
        this.#running?.resolve(data);
        this.#next();
      }
    };
    worker.onerror = (event) => {
      const wasReady = this.#isReady;
      this.#stop((job) => (wasReady ? job.reject(new Error(event.message)) : job.resolve(undefined)));
    };
    return worker;
  }

  /** @param {(job: Job) => void} settle */
  #stop(settle) {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    [this.#worker, this.#isReady] = [undefined, false];
    if (this.#running) settle(this.#running);
    this.#next();
  }
}

/** @type {Map<string, Lane>} */
const lanes = new Map();

/**
 * @param {string} name
 * @param {Uint8Array} request
 * @param {(done: number) => void} onProgress
 * @returns {Promise<Uint8Array | null | undefined>} `null` if a later request took its place, and `undefined` where
 *   no worker can be started. It rejects if the worker dies.
 */
export function runInWorker(name, request, onProgress) {
  const lane = lanes.get(name) ?? new Lane();
  lanes.set(name, lane);
  return new Promise((resolve, reject) => lane.submit({ request, onProgress, resolve, reject }));
}
