// Answers scenarios off the main thread. It posts "ready", then for each request some shares done and a reply.

import init, { work } from "./engine.js";

init().then(() => postMessage("ready"), reportError);

/** @param {MessageEvent<Uint8Array>} event */
onmessage = ({ data }) => {
  const reply = work(data, (done) => postMessage(done));
  postMessage(reply, { transfer: [reply.buffer] });
};
