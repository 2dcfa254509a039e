// Runs requests on the engine: quick ones on this thread, and slow ones in workers.
// Each lane has one worker and wants only its latest request.

/** How long an unwanted job may go on. Starting a new worker costs more than letting a short job finish. */
const PATIENCE_MS = 120;

/**
 * @typedef {number | Uint8Array} Progress The share of the work that is done, or a sketch of the answer.
 */

/**
 * @typedef {object} Job
 * @property {Uint8Array} request
 * @property {(progress: Progress) => void} onProgress
 * @property {(reply: Uint8Array | null | Promise<Uint8Array>) => void} resolve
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

  /** Starts the worker, unless there is one. */
  start() {
    if (this.#worker) return;
    try {
      this.#worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    } catch {
      return this.#doWithout();
    }
    /** @param {MessageEvent<"ready" | { progress: Progress } | Uint8Array>} event */
    this.#worker.onmessage = ({ data }) => {
      if (typeof data === "object" && "progress" in data) return this.#running?.onProgress(data.progress);
      if (data === "ready") this.#isReady = true;
      else this.#running?.resolve(data);
      this.#next();
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      if (this.#isReady) this.#stop((job) => job.reject(new Error(event.message)));
      else this.#doWithout();
    };
  }

  /** A job waits for as long as the worker loads, so that typing cannot keep restarting the download. */
  #next() {
    clearTimeout(this.#timer);
    [this.#running, this.#timer] = [undefined, undefined];
    if (!this.#waiting) return;
    if (!this.#isReady) return this.start();
    [this.#running, this.#waiting] = [this.#waiting, undefined];
    this.#worker?.postMessage(this.#running.request);
  }

  /** @param {(job: Job) => void} settle */
  #stop(settle) {
    this.#dropWorker();
    if (this.#running) settle(this.#running);
    this.#next();
  }

  /** Some sandboxed frames may not start a worker. */
  #doWithout() {
    this.#dropWorker();
    this.#waiting?.resolve(runHere(this.#waiting.request));
    this.#waiting = undefined;
  }

  #dropWorker() {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    [this.#worker, this.#isReady] = [undefined, false];
  }
}

/** @type {Promise<typeof import("./load-engine.js")> | undefined} */
let ownEngine;
let hasOwnEngineLoaded = false;

/** An engine that has died may be left in any state, and this thread's cannot be replaced as a worker can. */
let hasOwnEngineDied = false;

export const isLoadedHere = () => hasOwnEngineLoaded;

export function loadHere() {
  ownEngine ??= import("./load-engine.js")
    .then(async (engine) => {
      await engine.load();
      hasOwnEngineLoaded = true;
      return engine;
    })
    .catch((cause) => {
      ownEngine = undefined;
      throw Object.assign(new Error("the engine could not be loaded", { cause }), { name: "NotLoaded" });
    });
  return ownEngine;
}

/** @param {Uint8Array} request */
async function runHere(request) {
  const engine = await loadHere();
  try {
    return engine.work(request, () => {});
  } catch (error) {
    hasOwnEngineDied = true;
    throw error;
  }
}

/** @type {Map<string, Lane>} */
const lanes = new Map();

/** @param {string} name */
function laneNamed(name) {
  const lane = lanes.get(name) ?? new Lane();
  lanes.set(name, lane);
  return lane;
}

/**
 * @param {string} name
 * @param {Uint8Array} request
 * @param {boolean} isSlow
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Uint8Array | null>} `null` if a later request took its place. It rejects if the engine dies or
 *   cannot be loaded.
 */
export function run(name, request, isSlow, onProgress) {
  if (!isSlow && !hasOwnEngineDied) return runHere(request);
  return new Promise((resolve, reject) => laneNamed(name).submit({ request, onProgress, resolve, reject }));
}

/** Loads the engine, here and in the worker that gives the page its answers, before it is needed. */
export function warmUp() {
  // A failure is reported if an answer is ever wanted.
  loadHere().then(() => laneNamed("answer").start(), () => {});
}
