//! The page's components. They parse, call and render; every formula lives in the native crates.
//! They run in the browser, and once at build time to draw the first paint.
//!
//! Internal to fabricalc: programs use `fabricalc.js`.

// Natively, a view's type spells out its whole tree.
#![recursion_limit = "256"]

mod answer;
mod browser;
mod copy;
mod embed;
mod engine;
mod form;
mod intake;
mod lazy;
mod options;
mod page;
mod paper;
mod pinning;
mod reading;
mod route;
mod state;
mod steady;
mod tab;
mod theme;
mod undo;

use std::panic::PanicHookInfo;

use fabricalc_kit::draft::Draft;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::workspace::Visit;
use fabricalc_tools::TOOLS;
use leptos::prelude::*;

use crate::answer::FirstPicture;
use crate::embed::Embedded;
use crate::options::Options;
use crate::page::Page;
use crate::state::State;
use crate::theme::Theme;

/// Draws the page in `root`, in place of whatever is there.
pub fn mount(root: web_sys::HtmlElement, is_embedded: bool) {
    let first_picture = FirstPicture::found_in(&root);
    root.set_text_content(None);
    let app = move || {
        let options = is_embedded.then(Options::from_url);
        let state = State::new(options.clone());
        provide_context(first_picture);
        provide_context(state);
        provide_context(Theme::of_reader(options.as_ref().map(|options| options.theme.clone())));
        if is_embedded || !tab::restore(state) {
            route::open(state, &browser::hash());
        }
        route::follow(state);
        intake::accept_anywhere(state);
        window_event_listener(leptos::ev::focusout, move |_| state.stop_typing());
        if !is_embedded {
            tab::keep(state);
            undo::listen(state);
        }
        if is_embedded { Embedded().into_any() } else { Page().into_any() }
    };
    leptos::mount::mount_to(root, app).forget();
}

/// The page with its default answer, as HTML.
pub fn prerender() -> String {
    Owner::new().with(|| {
        let state = State::new(None);
        provide_context(state);
        provide_context(Theme::unknown());
        provide_context(FirstPicture::drawn());
        state.show(Visit::new(Draft::new(Scenario::opening(TOOLS.home()))));
        Page().to_html()
    })
}

/// For a panic, after which nothing on the page follows its inputs any more.
pub fn own_up(panic: &PanicHookInfo) {
    if let Some(body) = document().body() {
        let message = format!(
            "fabricalc has stopped because of a fault in its own code ({panic}). Please report it \
             with this page's address."
        );
        body.set_text_content(Some(&message));
        body.set_class_name("loading");
    }
}
