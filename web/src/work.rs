//! Getting an answer, here or in a worker.

use fabricalc_tools::report::{Finding, Refusal};
use fabricalc_tools::scenario::{Detail, Scenario};
use fabricalc_tools::tool::File;
use fabricalc_tools::view::View;
use js_sys::{Function, Promise, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(raw_module = "./runner.js")]
extern "C" {
    #[wasm_bindgen(js_name = runInWorker)]
    fn run_in_worker(lane: &str, request: Vec<u8>, on_progress: JsValue) -> Promise;
}

/// An answer in the form that crosses from the worker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub view: View,
    pub findings: Vec<Finding>,
    pub link: String,
    pub report_json: String,
    pub export: Option<File>,
    pub too_long_for_link: Option<File>,
}

pub type Reply = Result<Shown, Refusal>;

pub fn here(scenario: &Scenario, progress: &dyn Fn(f64)) -> Reply {
    let answer = scenario.answer(Detail::Pictures, progress)?;
    Ok(Shown {
        report_json: serde_json::to_string_pretty(&answer.report).expect("reports have string keys"),
        view: answer.view,
        findings: answer.report.findings,
        link: answer.report.link,
        export: answer.export,
        too_long_for_link: answer.too_long_for_link,
    })
}

/// Gives `None` if a later job in the same `lane` took its place.
pub fn in_worker(
    lane: &str,
    scenario: &Scenario,
    on_progress: Box<dyn Fn(f64)>,
) -> impl Future<Output = Option<Reply>> + use<> {
    let request = postcard::to_allocvec(scenario).expect("scenarios can be encoded");
    let running = JsFuture::from(run_in_worker(lane, request.clone(), Closure::wrap(on_progress).into_js_value()));
    async move {
        let reply = match running.await {
            Ok(reply) if reply.is_null() => return None,
            // Some sandboxed frames may not start a worker.
            Ok(reply) if reply.is_undefined() => Some(reply_to(&request, &|_| {})),
            Ok(reply) => Some(Uint8Array::new(&reply).to_vec()),
            Err(_) => None,
        };
        let stopped =
            || Refusal::new("the calculation stopped, probably for lack of memory; try the command line".into());
        Some(reply.and_then(|reply| postcard::from_bytes(&reply).ok()).unwrap_or_else(|| Err(stopped())))
    }
}

/// What `worker.js` calls.
#[wasm_bindgen]
pub fn work(request: &[u8], on_progress: &Function) -> Vec<u8> {
    reply_to(request, &|done| _ = on_progress.call1(&JsValue::NULL, &done.into()))
}

fn reply_to(request: &[u8], progress: &dyn Fn(f64)) -> Vec<u8> {
    let scenario = postcard::from_bytes(request).expect("the page and its worker are one program");
    postcard::to_allocvec(&here(&scenario, progress)).expect("replies can be encoded")
}
