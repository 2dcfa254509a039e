//! Reading the files and folders that were dropped or chosen, within the limits on their size.

use fabricalc_kit::file::{File, MAX_FILES, MAX_GIVEN_BYTES, limit_for, too_large, too_much};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::saved::MAX_SAVED_BYTES;
use fabricalc_model::show;
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, FileList};

#[wasm_bindgen(raw_module = "./folders.js")]
extern "C" {
    type Found;
    #[wasm_bindgen(method, getter)]
    fn path(this: &Found) -> String;
    #[wasm_bindgen(method, getter)]
    fn file(this: &Found) -> web_sys::File;

    #[wasm_bindgen(js_name = dropped)]
    fn find_dropped(transfer: &DataTransfer, most: usize) -> Promise;
    #[wasm_bindgen(js_name = chosen)]
    fn find_chosen(list: &FileList) -> Promise;
    fn contents(files: &Array, on_progress: JsValue) -> Promise;
}

/// A search for files that has begun.
pub struct Search(Promise);

impl Search {
    pub fn dropped(transfer: &DataTransfer) -> Self {
        Self(find_dropped(transfer, MAX_FILES))
    }

    pub fn chosen(list: &FileList) -> Self {
        Self(find_chosen(list))
    }

    /// The files, and why any were left out.
    pub async fn read(self, on_progress: Box<dyn Fn(f64)>) -> (Vec<File>, Vec<Refusal>) {
        let Ok(found) = JsFuture::from(self.0).await else {
            return (
                Vec::new(),
                vec![Refusal::new("A folder could not be read. Give a .zip of it".into())],
            );
        };
        let (mut names, wanted, mut refusals, mut total) =
            (Vec::new(), Array::new(), Vec::new(), 0.0);
        for found in found.unchecked_into::<Array>().iter().map(Found::unchecked_from_js) {
            let (name, file) = (found.path(), found.file());
            let limit =
                if name.contains(".fabricalc") { MAX_SAVED_BYTES } else { limit_for(&name) };
            if file.size() > limit as f64 {
                refusals.push(too_large(&name, limit));
            } else {
                total += file.size();
                names.push(name);
                wanted.push(&file);
            }
        }
        if names.len() > MAX_FILES || total > MAX_GIVEN_BYTES as f64 {
            return (Vec::new(), vec![too_much(&names[0])]);
        }
        let read =
            JsFuture::from(contents(&wanted, Closure::wrap(on_progress).into_js_value())).await;
        let mut files = Vec::new();
        for (name, bytes) in
            names.into_iter().zip(read.map(Array::unchecked_from_js).unwrap_or_default())
        {
            match bytes.dyn_into::<Uint8Array>() {
                Ok(bytes) => files.push(File { name, bytes: bytes.to_vec() }),
                Err(_) => refusals
                    .push(Refusal::new(format!("{} could not be read", show::quoted(&name)))),
            }
        }
        (files, refusals)
    }
}
