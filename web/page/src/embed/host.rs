//! What an embedded calculator and its `<fabric-calc>` element tell each other.

use fabricalc_kit::link;
use fabricalc_tools::TOOLS;
use js_sys::JSON;
use leptos::ev;
use leptos::prelude::*;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

use crate::options::Options;
use crate::state::State;
use crate::theme::Theme;
use crate::{browser, route};

pub fn tell_size(root: &web_sys::Element) {
    let height = root.get_bounding_client_rect().height().ceil();
    tell(&json!({ "fabricalc": "size", "height": height }).to_string());
}

/// A first screen and the whole answer that follows it have one report, which is told once. `early`
/// is what the last call returned: the message for a first screen.
pub fn tell_answer(state: State, early: Option<String>) -> Option<String> {
    if state.progress.get().is_some() {
        return early;
    }
    let message = match state.problem() {
        Some(refusal) => {
            let (message, input) = (refusal.to_string(), refusal.input);
            json!({ "fabricalc": "refusal", "message": message, "input": input }).to_string()
        }
        None => format!(r#"{{"fabricalc":"result","report":{}}}"#, state.shown.read().report_json),
    };
    if early.as_ref() != Some(&message) {
        tell(&message);
    }
    state.shown.read().view.is_partial.then_some(message)
}

/// Follows the element's attributes, changing only what they change.
pub fn listen(state: State, theme: Theme) {
    let authored = StoredValue::new(browser::hash());
    window_event_listener(ev::message, move |event| {
        let parent = window().parent().ok().flatten().map(JsValue::from);
        let message = event.data().as_string().and_then(|text| serde_json::from_str(&text).ok());
        let message: Value = message.unwrap_or_default();
        if event.source().map(JsValue::from) != parent || message["fabricalc"] != "configure" {
            return;
        }
        let options = Options::from_query(message["query"].as_str().unwrap_or_default());
        theme.choose(&options.theme);
        let has_new_parts =
            state.embed.read_untracked().as_ref().is_none_or(|own| own.parts != options.parts);
        state.embed.set(Some(options));

        let link = message["link"].as_str().unwrap_or_default();
        if has_new_parts || message["isNewScenario"] == true {
            state.has_guessed.set(false);
        }
        if message["isNewScenario"] == true {
            route::open(state, link);
        } else if link != *authored.read_value() {
            follow(state, &authored.get_value(), link);
        } else if has_new_parts {
            state.change(|_| {});
        }
        authored.set_value(link.to_owned());
    });
}

/// Takes over the inputs in which one link differs from the one before it.
fn follow(state: State, before: &str, link: &str) {
    let fields = state.tool.get_untracked().fields();
    let [earlier, later] = [before, link].map(|link| link::form_of(fields, link));
    // Text that cannot be read is held like the reader's own, so only unknown names are left to
    // say.
    let is_readable = later.values().is_ok();
    state.notices.set(if is_readable { link::open(&TOOLS, link).problems } else { Vec::new() });
    state.change(|scenario| {
        for (was, is) in earlier.entries().iter().zip(later.entries()) {
            if *was != is {
                scenario.form.put(is.field, later.given(is.field));
            }
        }
    });
}

fn tell(message: &str) {
    if let (Ok(Some(host)), Ok(message)) = (window().parent(), JSON::parse(message)) {
        host.post_message(&message, "*").ok();
    }
}
