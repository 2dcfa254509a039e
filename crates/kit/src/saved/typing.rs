//! What a link leaves out of a draft: the user's own files, spellings and mistakes.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::draft::{Change, Draft};
use crate::file::File;
use crate::link;
use crate::scenario::{Part, Scenario};
use crate::stored::scenario::{StoredChange, StoredContent, StoredFile, StoredTyping};

/// The files of several drafts, each only once.
#[derive(Default)]
pub struct Shelf<'a> {
    files: Vec<&'a File>,
    places: BTreeMap<&'a File, usize>,
}

impl<'a> Shelf<'a> {
    /// Returns their places.
    fn add(&mut self, files: &'a [File]) -> Vec<usize> {
        let mut places = Vec::new();
        for file in files {
            let place = *self.places.entry(file).or_insert(self.files.len());
            if place == self.files.len() {
                self.files.push(file);
            }
            places.push(place);
        }
        places
    }

    pub fn bytes(&self) -> usize {
        self.files.iter().map(|file| file.bytes.len()).sum()
    }

    pub fn pack(&self) -> Vec<StoredFile> {
        self.files.iter().copied().map(pack).collect()
    }
}

/// Its files are added to `shelf`.
pub fn store<'a>(draft: &'a Draft, link: &str, shelf: &mut Shelf<'a>) -> StoredTyping {
    let Draft { typed, in_force, changes } = draft;
    let mut held = Vec::new();
    for change in changes {
        let fields = change.parts.iter().filter_map(|&part| typed.field_of(part));
        let inputs = fields.map(|field| (field.key(), typed.form.given(field).map(str::to_owned)));
        held.push(StoredChange {
            inputs: inputs.collect(),
            files: change.parts.contains(&Part::Files).then(|| shelf.add(&typed.files)),
            is_stale: change.is_stale,
        });
    }
    let set_aside = typed.form.fields().iter().zip(&typed.form.set_aside);
    // An answer may put in the link what was left open here, such as the example that it shows.
    let linked = link::form_of(in_force.tool.fields(), link).entries();
    let inputs = in_force.form.entries().into_iter().zip(linked);
    let inputs = inputs.filter(|(own, linked)| own.is_given || own.value != linked.value);
    StoredTyping {
        inputs: inputs.map(|(own, _)| (own.field.key(), own.text)).collect(),
        files: shelf.add(&in_force.files),
        set_aside: set_aside
            .filter_map(|(field, text)| Some((field.key(), text.clone()?)))
            .collect(),
        held,
    }
}

/// `linked` is what the link gave. An input that this release lacks has been reported for that.
pub fn restore(mut linked: Scenario, stored: &StoredTyping, shelf: &[Option<File>]) -> Draft {
    for (key, text) in &stored.inputs {
        linked.set(key, text).ok();
    }
    for (field, set_aside) in linked.tool.fields().iter().zip(&mut linked.form.set_aside) {
        *set_aside = stored.set_aside.get(&field.key()).cloned();
    }
    if let Some(files) = fetch(&stored.files, shelf).filter(|files| !files.is_empty()) {
        (linked.files, linked.lost_files) = (files, None);
    }
    let mut draft = Draft::new(linked);
    for StoredChange { inputs, files, is_stale } in &stored.held {
        let (typed, mut parts) = (&mut draft.typed, Vec::new());
        if let Some(files) = files.as_ref().and_then(|places| fetch(places, shelf)) {
            (typed.files, typed.lost_files) = (files, None);
            parts.push(Part::Files);
        }
        for (key, text) in inputs {
            if let Some(field) = typed.form.field(key) {
                typed.form.put(field, text.as_deref());
                parts.extend(typed.part_of(field));
            }
        }
        draft.changes.push(Change { parts, refusal: None, is_stale: *is_stale });
    }
    draft.tidy();
    draft
}

/// `None` if it is damaged.
pub fn unpack(StoredFile { name, content }: StoredFile) -> Option<File> {
    let bytes = match content {
        StoredContent::Text(text) => text.into_bytes(),
        StoredContent::Base64(text) => STANDARD.decode(text).ok()?,
    };
    Some(File { name, bytes })
}

fn pack(File { name, bytes }: &File) -> StoredFile {
    let content = match std::str::from_utf8(bytes) {
        Ok(text) => StoredContent::Text(text.to_owned()),
        Err(_) => StoredContent::Base64(STANDARD.encode(bytes)),
    };
    StoredFile { name: name.clone(), content }
}

/// `None` if any is missing.
fn fetch(places: &[usize], shelf: &[Option<File>]) -> Option<Arc<Vec<File>>> {
    let files: Option<Vec<File>> = places.iter().map(|&place| shelf.get(place)?.clone()).collect();
    files.map(Arc::new)
}
