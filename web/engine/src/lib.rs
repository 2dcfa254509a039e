//! What can answer every tool. It is linked into the page's module, and the build then splits it
//! off, so that the page starts without it. `load-engine.js` joins the two again.
//!
//! Internal to fabricalc: programs use `fabricalc.js`.

mod api;
#[allow(unsafe_code)]
mod split;
mod teaching;
mod work;

use fabricalc_kit::message::PANICKED;
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

/// Makes this instance of the module an engine, and not a page.
#[wasm_bindgen]
pub fn start_engine() {
    // Without this, a panic and a lack of memory are the same trap.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("{PANICKED}{panic}"))));
}

#[wasm_bindgen]
pub fn work(request: &[u8], on_progress: &Function) -> Vec<u8> {
    (split::entries().work)(request, on_progress)
}

#[wasm_bindgen]
pub fn evaluate(
    tool: &str,
    input: &str,
    names: Vec<String>,
    contents: Vec<Uint8Array>,
) -> Result<JsValue, JsValue> {
    (split::entries().evaluate)(tool, input, names, contents)
}

#[wasm_bindgen]
pub fn teach(question: &str) -> String {
    (split::entries().teach)(question)
}

/// A scene that has been unpacked, for `picture/explorer.js`.
#[wasm_bindgen]
pub struct Scene(split::Replier);

#[wasm_bindgen]
impl Scene {
    #[wasm_bindgen(constructor)]
    pub fn new(packed: &[u8]) -> Self {
        Self((split::entries().open_scene)(packed))
    }

    pub fn reply(&self, question: &str) -> String {
        (self.0)(question)
    }
}

#[wasm_bindgen]
pub fn open_link(link: &str) -> Result<JsValue, JsValue> {
    (split::entries().open_link)(link)
}
