// Answers scenarios off the main thread. It posts "ready", then for each request its progress and a reply.

import { load, work } from "./load-engine.js";

/** The least time before and between reports of progress. Each costs the page a frame. */
const PAUSE_MS = 150;

load().then(() => postMessage("ready"), reportError);

/** @param {MessageEvent<Uint8Array>} event */
onmessage = ({ data }) => {
  // For shares of the work done, and for sketches of the answer.
  const reported = [performance.now(), performance.now()];
  const reply = work(data, (progress) => {
    const kind = Number(typeof progress !== "number");
    if (performance.now() - reported[kind] < PAUSE_MS) return;
    reported[kind] = performance.now();
    postMessage({ progress });
  });
  postMessage(reply, { transfer: [reply.buffer] });
};
