//! The page's WebAssembly module, which the build splits in two.

// Links the engine's exports into it.
use fabricalc_web_engine as _;
use wasm_bindgen::prelude::*;

fn main() {
    std::panic::set_hook(Box::new(fabricalc_web::own_up));
}

/// What `main.js` calls; `embedded` is for `embed.html`.
#[wasm_bindgen]
pub fn mount(root: web_sys::HtmlElement, embedded: bool) {
    fabricalc_web::mount(root, embedded);
}
