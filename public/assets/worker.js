// Answers scenarios off the main thread. It posts "ready", then for each request some shares done and a reply.

import init, { work } from "./app.js";

const started = init().then(
  () => postMessage("ready"),
  (error) => reportError(error),
);

/** @param {MessageEvent<Uint8Array>} event */
onmessage = async ({ data }) => {
  await started;
  try {
    const reply = work(data, (done) => postMessage(done));
    postMessage(reply, { transfer: [reply.buffer] });
  } catch (error) {
    reportError(error);
  }
};
