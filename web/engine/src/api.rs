//! What `fabricalc.js` calls. Inputs arrive as JSON text, so that they are read exactly as the Rust
//! API reads them.

use fabricalc_kit::engine::Detail;
use fabricalc_kit::file::File;
use fabricalc_kit::link;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::report::Answer;
use fabricalc_kit::scenario::Scenario;
use fabricalc_tools::{ENGINE, TOOLS};
use js_sys::{Reflect, Uint8Array};
use serde::Serialize;
use wasm_bindgen::JsValue;

pub fn evaluate(
    tool: &str,
    input: &str,
    names: Vec<String>,
    contents: Vec<Uint8Array>,
) -> Result<JsValue, JsValue> {
    let unreadable = |problem| error(Refusal::new(format!("unreadable input: {problem}")));
    let input = serde_json::from_str(input).map_err(unreadable)?;
    let tool = TOOLS.find(tool).map_err(error)?;
    let mut scenario = Scenario::from_json(tool, &input).map_err(error)?;
    let files = names.into_iter().zip(contents);
    scenario.give_files(files.map(|(name, bytes)| File { name, bytes: bytes.to_vec() }).collect());
    report(ENGINE.answer(&scenario, Detail::Report, &|_| {}))
}

pub fn open_link(link: &str) -> Result<JsValue, JsValue> {
    report(ENGINE.answer_link(link::open(&TOOLS, link), Detail::Report))
}

fn report(answer: Result<Answer, Refusal>) -> Result<JsValue, JsValue> {
    Ok(answer
        .map_err(error)?
        .into_report()
        .serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

fn error(refusal: Refusal) -> JsValue {
    let error = js_sys::Error::new(&refusal.to_string());
    Reflect::set(&error, &"input".into(), &refusal.input.map_or(JsValue::NULL, JsValue::from)).ok();
    error.into()
}
