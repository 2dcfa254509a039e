//! What `runner.js` and `worker.js` call.

use fabricalc_kit::message::{self, Question};
use fabricalc_kit::view::View;
use fabricalc_tools::{ENGINE, TOOLS, filling_from};
use js_sys::{Function, Uint8Array};
use wasm_bindgen::JsValue;

/// `on_progress` is given shares of the work that are done, and sketches of the answer.
pub fn work(request: &[u8], on_progress: &Function) -> Vec<u8> {
    let question = postcard::from_bytes(request).expect("the page is of the same release");
    let progress = |done: f64| _ = on_progress.call1(&JsValue::NULL, &done.into());
    let sketch = |view: View| {
        let bytes = postcard::to_allocvec(&view).expect("views can be encoded");
        _ = on_progress.call1(&JsValue::NULL, &Uint8Array::from(&bytes[..]));
    };
    let reply = match question {
        Question::Answer(request) => postcard::to_allocvec(&message::reply(
            &ENGINE,
            &request.into_draft(&TOOLS),
            &progress,
            Some(&sketch),
        )),
        Question::Filling { file, tool, may_change_tool } => {
            let tool = TOOLS.find(&tool).expect("the page has the same tools");
            postcard::to_allocvec(&filling_from(&file, tool, may_change_tool))
        }
    };
    reply.expect("replies can be encoded")
}
