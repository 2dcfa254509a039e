//! Small services of the browser: saving, copying, measuring and addressing.

use std::time::Duration;

use fabricalc_kit::file::File;
use gloo::file::{Blob, ObjectUrl};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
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

/// A button that copies text and says so. Where the clipboard is closed to the page, it shows the
/// text to copy by hand.
#[component]
pub fn CopyButton(
    /// What it says until it is pressed.
    label: &'static str,
    /// What it copies.
    text: Signal<String>,
) -> impl IntoView {
    let is_done = RwSignal::new(false);
    let copy = move |_| {
        let (text, clipboard) = (text.get_untracked(), window().navigator().clipboard());
        spawn_local(async move {
            if clipboard.is_undefined()
                || JsFuture::from(clipboard.write_text(&text)).await.is_err()
            {
                window().prompt_with_message_and_default("Copy this:", &text).ok();
            } else {
                is_done.try_set(true);
                set_timeout(move || _ = is_done.try_set(false), Duration::from_millis(1500));
            }
        });
    };
    view! {
        <button type="button" aria-live="polite" on:click=copy>
            {move || if is_done.get() { "Copied" } else { label }}
        </button>
    }
}
