//! Getting an answer from the engine, the module that has every tool.

use fabricalc_kit::draft::Draft;
use fabricalc_kit::file::File;
use fabricalc_kit::message::{Filled, PANICKED, Question, Reply, Request};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::tool::Definition;
use fabricalc_kit::view::View;
use js_sys::{Error, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// The name of the error that `runner.js` gives when the engine cannot be fetched.
const NOT_LOADED: &str = "NotLoaded";

#[wasm_bindgen(raw_module = "./runner.js")]
extern "C" {
    fn run(lane: &str, request: Vec<u8>, is_slow: bool, on_progress: JsValue) -> Promise;
    #[wasm_bindgen(js_name = isLoadedHere)]
    pub fn is_loaded() -> bool;
    #[wasm_bindgen(js_name = loadHere)]
    fn load_here() -> Promise;
}

/// News of a long answer.
pub enum Progress {
    /// The share of the work.
    Done(f64),
    /// What is known so far.
    Sketch(Box<View>),
}

/// Loads it on this thread. Returns whether that worked.
pub async fn load() -> bool {
    JsFuture::from(load_here()).await.is_ok()
}

/// Gives `None` if a later request in the same `lane` took its place, and an error if the engine
/// stopped.
pub fn ask(
    lane: &str,
    draft: &Draft,
    is_slow: bool,
    on_progress: Box<dyn Fn(Progress)>,
) -> impl Future<Output = Option<Result<Reply, Refusal>>> + use<> {
    let request = encode(&Question::Answer(Request::new(draft)));
    let decode = move |news: JsValue| {
        let sketch = || postcard::from_bytes(&Uint8Array::new(&news).to_vec());
        on_progress(match news.as_f64() {
            Some(done) => Progress::Done(done),
            None => {
                Progress::Sketch(Box::new(sketch().expect("the engine is of the same release")))
            }
        });
    };
    let on_progress = Closure::<dyn Fn(JsValue)>::new(decode).into_js_value();
    let running = JsFuture::from(run(lane, request, is_slow, on_progress));
    async move {
        match running.await {
            Ok(reply) if reply.is_null() => None,
            Ok(reply) => {
                let bytes = Uint8Array::new(&reply).to_vec();
                Some(Ok(postcard::from_bytes(&bytes).expect("the engine is of the same release")))
            }
            Err(error) => Some(Err(why_it_stopped(&error.unchecked_into()))),
        }
    }
}

/// `None` for a file that does not hold values of inputs, or if the engine cannot say.
pub async fn filling_from(
    file: File,
    current: &Definition,
    may_change_tool: bool,
) -> Option<Filled> {
    let question = Question::Filling { file, tool: current.about.name.to_owned(), may_change_tool };
    let ignore = Closure::<dyn Fn(JsValue)>::new(|_| {}).into_js_value();
    let reply = JsFuture::from(run("filling", encode(&question), false, ignore)).await.ok()?;
    postcard::from_bytes(&Uint8Array::new(&reply).to_vec()).ok()?
}

fn encode(question: &Question) -> Vec<u8> {
    postcard::to_allocvec(question).expect("questions can be encoded")
}

fn why_it_stopped(error: &Error) -> Refusal {
    let message = String::from(error.message());
    Refusal::new(if let Some((_, panic)) = message.split_once(PANICKED) {
        format!(
            "This is a fault in fabricalc, not in your input. Please report it with this page's \
             address ({panic})"
        )
    } else if error.name() == NOT_LOADED {
        "The part of fabricalc that answers this could not be loaded. Check the connection, then \
         reload"
            .into()
    } else {
        format!(
            "The calculation stopped ({message}). If the input is very large, memory may have run \
             out: try the command line"
        )
    })
}
