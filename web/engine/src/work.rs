//! What `runner.js` and `worker.js` call.

use fabricalc_kit::message::{self, Request};
use fabricalc_tools::{ENGINE, TOOLS};
use js_sys::Function;
use wasm_bindgen::JsValue;

pub fn work(request: &[u8], on_progress: &Function) -> Vec<u8> {
    let request: Request = postcard::from_bytes(request).expect("the page is of the same release");
    let progress = |done: f64| _ = on_progress.call1(&JsValue::NULL, &done.into());
    let reply = message::reply(&ENGINE, &request.into_draft(&TOOLS), &progress);
    postcard::to_allocvec(&reply).expect("replies can be encoded")
}
