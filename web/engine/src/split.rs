//! Where the module is split. The code and data that can be reached only through [`entries`] go to
//! `engine.wasm`.
//!
//! `wasm-split-cli` finds the place by the names of an import and an export, which it joins. Its
//! own macro writes such a pair too, but with a loader that is asynchronous and fails in Node.js.

use fabricalc_figures::scene::model::Scene;
use js_sys::{Function, Uint8Array};
use wasm_bindgen::JsValue;

use crate::{api, teaching, work};

pub struct Entries {
    pub work: fn(&[u8], &Function) -> Vec<u8>,
    pub evaluate: fn(&str, &str, Vec<String>, Vec<Uint8Array>) -> Outcome,
    pub open_link: fn(&str) -> Outcome,
    pub teach: fn(&str) -> String,
    pub open_scene: fn(&[u8]) -> Replier,
}

/// Replies to questions about one scene.
pub type Replier = Box<dyn Fn(&str) -> String>;

type Outcome = Result<JsValue, JsValue>;

// SAFETY: the import becomes a call of the export below, which has the same signature.
#[link(wasm_import_module = "__wasm_split_placeholder__")]
#[expect(improper_ctypes, reason = "both sides are in one Rust program")]
unsafe extern "C" {
    /// Traps unless `engine.wasm` has been loaded.
    #[link_name = "__wasm_split_00engine00_import_00000000000000000000000000000000"]
    pub safe fn entries() -> &'static Entries;
}

#[unsafe(export_name = "__wasm_split_00engine00_export_00000000000000000000000000000000")]
extern "C" fn entries_in_engine() -> &'static Entries {
    &Entries {
        work: work::work,
        evaluate: api::evaluate,
        open_link: api::open_link,
        teach: teaching::reply,
        open_scene,
    }
}

fn open_scene(packed: &[u8]) -> Replier {
    let scene = Scene::unpack(packed);
    Box::new(move |question| scene.reply(question))
}
