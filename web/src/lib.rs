//! The page, its worker and the JavaScript API, in one WebAssembly module. It parses, calls and renders; every formula
//! lives in the native crates.
//!
//! Internal to fabricalc: programs use `fabricalc.js`.

mod answer;
mod api;
mod browser;
mod embed;
mod figure;
mod files;
mod form;
mod live;
mod page;
mod paper;
mod route;
mod state;
mod theme;
mod work;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

/// Draws the page in `root`; `embedded` is for `embed.html`.
#[wasm_bindgen]
pub fn mount(root: web_sys::HtmlElement, embedded: bool) {
    root.set_text_content(None);
    let page = move || {
        let state = state::State::new(embedded.then(embed::Options::from_url));
        provide_context(state);
        provide_context(theme::Theme::new(state.embed().map(|options| options.theme)));
        route::follow(state);
        if embedded { embed::embedded() } else { page::page() }
    };
    leptos::mount::mount_to(root, page).forget();
}
