//! What `fabricalc.js` calls. Inputs arrive as JSON text, so that they are read exactly as the Rust API reads them.

use fabricalc_tools::link;
use fabricalc_tools::report::Refusal;
use fabricalc_tools::scenario::{Answer, Detail, Scenario};
use fabricalc_tools::tool::File;
use js_sys::{Reflect, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn evaluate(tool: &str, input: &str, names: Vec<String>, contents: Vec<Uint8Array>) -> Result<JsValue, JsValue> {
    let input =
        serde_json::from_str(input).map_err(|problem| error(Refusal::new(format!("unreadable input: {problem}"))))?;
    let mut scenario = Scenario::from_json(tool, &input).map_err(error)?;
    scenario.files =
        names.into_iter().zip(contents).map(|(name, bytes)| File { name, bytes: bytes.to_vec() }).collect();
    report(scenario.answer(Detail::Report, &|_| {}))
}

#[wasm_bindgen]
pub fn open_link(link: &str) -> Result<JsValue, JsValue> {
    report(link::open(link).answer(Detail::Report))
}

fn report(answer: Result<Answer, Refusal>) -> Result<JsValue, JsValue> {
    Ok(answer.map_err(error)?.into_report().serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

fn error(refusal: Refusal) -> JsValue {
    let error = js_sys::Error::new(&refusal.to_string());
    Reflect::set(&error, &"input".into(), &refusal.input.map_or(JsValue::NULL, JsValue::from)).ok();
    error.into()
}
