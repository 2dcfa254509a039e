// Answers scenarios off the main thread. It posts "ready", then for each request some shares done and a reply.

import { load, work } from "./load-engine.js";

/** The least time before and between reports of progress. Each costs the page a frame. */
const PAUSE_MS = 150;

load().then(() => postMessage("ready"), reportError);

/** @param {MessageEvent<Uint8Array>} event */
onmessage = ({ data }) => {
  let reported = performance.now();
  const reply = work(data, (done) => {
    if (performance.now() - reported < PAUSE_MS) return;
    reported = performance.now();
    postMessage(done);
  });
  postMessage(reply, { transfer: [reply.buffer] });
};
