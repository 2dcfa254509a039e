//! One calculator inside someone else's page.

mod panel;

use js_sys::JSON;
use leptos::html::Main;
use leptos::prelude::*;
use serde_json::json;

pub use self::panel::EmbedPanel;
use crate::answer::{Body, Headline};
use crate::browser;
use crate::form::Inputs;
use crate::state::{State, use_state};

#[component]
pub fn Embedded() -> impl IntoView {
    let (state, root) = (use_state(), NodeRef::<Main>::new());
    if state.embed().is_some_and(|options| options.is_hosted) {
        root.on_load(|root| browser::on_resize(&root.clone(), move || tell_size(&root)));
        Effect::new(move || tell_answer(state));
    }
    view! {
        <main class="tool embedded" node_ref=root>
            <Headline />
            <Inputs />
            <Body />
            <a
                class="full"
                target="_blank"
                rel="noopener"
                href=move || format!("./{}", state.link.get())
            >
                "Open in full in fabricalc"
            </a>
        </main>
    }
}

fn tell_size(root: &web_sys::Element) {
    let height = root.get_bounding_client_rect().height().ceil();
    tell_host(&json!({ "fabricalc": "size", "height": height }).to_string());
}

fn tell_answer(state: State) {
    if state.progress.get().is_some() {
        return;
    }
    let message = match state.refusal.get() {
        Some(refusal) => {
            let (message, input) = (refusal.to_string(), refusal.input);
            json!({ "fabricalc": "refusal", "message": message, "input": input }).to_string()
        }
        None => format!(r#"{{"fabricalc":"result","report":{}}}"#, state.shown.read().report_json),
    };
    tell_host(&message);
}

fn tell_host(message: &str) {
    if let (Ok(Some(host)), Ok(message)) = (window().parent(), JSON::parse(message)) {
        host.post_message(&message, "*").ok();
    }
}
