// Answers scenarios off the main thread. It posts "ready", then for each request some shares done and a reply.

import init, { work } from "./engine.js";

/** The least time before and between reports of progress. Each costs the page a frame. */
const PAUSE_MS = 150;

init().then(() => postMessage("ready"), reportError);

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
