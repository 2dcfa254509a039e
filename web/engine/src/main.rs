//! The module that can answer every tool. The page, its worker and `fabricalc.js` load it, but the
//! page starts without it.
//!
//! Internal to fabricalc: programs use `fabricalc.js`.

mod api;

use fabricalc_kit::message::{self, PANICKED, Request};
use fabricalc_tools::{ENGINE, TOOLS};
use js_sys::Function;
use wasm_bindgen::prelude::*;

fn main() {
    // Without this, a panic and a lack of memory are the same trap.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("{PANICKED}{panic}"))));
}

/// What `runner.js` and `worker.js` call.
#[wasm_bindgen]
pub fn work(request: &[u8], on_progress: &Function) -> Vec<u8> {
    let request: Request = postcard::from_bytes(request).expect("the page is of the same release");
    let progress = |done: f64| _ = on_progress.call1(&JsValue::NULL, &done.into());
    let reply = message::reply(&ENGINE, &request.into_draft(&TOOLS), &progress);
    postcard::to_allocvec(&reply).expect("replies can be encoded")
}
