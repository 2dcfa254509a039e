//! Handing an element to a script that loads when it is first needed.

use fabricalc_figures::drawing::Action;
use leptos::prelude::*;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::state::State;

#[wasm_bindgen(raw_module = "./lazy.js")]
extern "C" {
    #[wasm_bindgen(js_name = show)]
    fn show_in_script(script: &str, element: &Element, data: &str, bytes: &[u8], act: JsValue);
}

/// Has `script` fill the element, or bring it up to date. It may then `set` or `toggle` an input,
/// or `reveal` what waits for a guess.
pub fn show(state: State, script: &str, element: &Element, data: &Value, bytes: &[u8]) {
    let held = element.clone();
    let act = move |verb: String, input: String, value: String| {
        state.steady.hold_element(held.clone());
        match verb.as_str() {
            "set" => state.apply(&[Action::Set { input, value }]),
            "toggle" => state.apply(&[Action::Toggle { input, value }]),
            _ => {
                state.has_guessed.set(true);
                state.change(|_| {});
            }
        }
    };
    let act = Closure::<dyn Fn(String, String, String)>::new(act).into_js_value();
    show_in_script(script, element, &data.to_string(), bytes, act);
}
