//! Small services of the browser: saving, measuring and addressing.

use std::time::Duration;

use fabricalc_kit::file::File;
use gloo::file::{Blob, ObjectUrl};
use leptos::prelude::*;

use wasm_bindgen::prelude::*;

use web_sys::{Element, HtmlAnchorElement, ResizeObserver, Url};

/// Whether the page is being drawn at build time, where there is no browser.
pub const IS_PRERENDERING: bool = !cfg!(target_arch = "wasm32");

pub fn save(file: &File) {
    let Ok(anchor) =
        document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>)
    else {
        return;
    };
    let url =
        ObjectUrl::from(Blob::new_with_options(&file.bytes[..], Some("application/octet-stream")));
    anchor.set_href(&url);
    anchor.set_download(&file.name);
    anchor.click();
    set_timeout(move || drop(url), Duration::from_secs(60));
}

pub fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

/// The whole URL of something beside this page.
pub fn url_of(relative: &str) -> String {
    if IS_PRERENDERING {
        return relative.to_owned();
    }
    let here = window().location().href().unwrap_or_default();
    Url::new_with_base(relative, &here).map_or_else(|_| relative.to_owned(), |url| url.href())
}

/// Calls `resized` now and whenever the element changes size. For elements that last as long as the
/// page.
pub fn on_resize(element: &Element, resized: impl Fn() + 'static) {
    resized();
    let callback = Closure::<dyn Fn()>::new(resized).into_js_value();
    if let Ok(observer) = ResizeObserver::new(callback.unchecked_ref()) {
        observer.observe(element);
    }
}
