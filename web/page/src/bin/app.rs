//! The page's WebAssembly module.

use wasm_bindgen::prelude::*;

fn main() {
    std::panic::set_hook(Box::new(fabricalc_web::own_up));
}

/// What `main.js` calls; `embedded` is for `embed.html`.
#[wasm_bindgen]
pub fn mount(root: web_sys::HtmlElement, embedded: bool) {
    fabricalc_web::mount(root, embedded);
}
