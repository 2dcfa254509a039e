//! Pins: links to the home tool that a form holds, each with a name, and shows as cards.

use crate::field::{Field, Place};
use crate::form::Form;
use crate::link;
use crate::stored::link::StoredLink;
use crate::toolbox::Toolbox;

/// The two inputs of one card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub link: &'static Field,
    pub name: &'static Field,
}

/// Why a link was not pinned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unpinned {
    Already(Slot),
    NoRoom,
}

pub fn slots(fields: &[&'static Field]) -> Vec<Slot> {
    let slot = |&name: &&'static Field| {
        let Place::PinName(key) = name.place else { return None };
        Some(Slot { link: fields.iter().find(|field| field.is(key))?, name })
    };
    fields.iter().filter_map(slot).collect()
}

/// Puts a link in the first free slot.
pub fn pin(toolbox: &Toolbox, form: &mut Form, text: &str) -> Result<Slot, Unpinned> {
    let meaning = |text| link::form_of(toolbox.home().fields(), text).link_pairs();
    let (free, taken): (Vec<Slot>, Vec<Slot>) =
        slots(form.fields()).into_iter().partition(|slot| form.is_unset(slot.link));
    let holds_it = |slot: &Slot| form.given(slot.link).map(meaning) == Some(meaning(text));
    if let Some(slot) = taken.into_iter().find(holds_it) {
        return Err(Unpinned::Already(slot));
    }
    let slot = *free.first().ok_or(Unpinned::NoRoom)?;
    form.put(slot.link, Some(text));
    Ok(slot)
}

/// The home tool's inputs as a slot has them. `None` if it is free, or holds some other text.
pub fn card(toolbox: &Toolbox, form: &Form, slot: Slot) -> Option<Form> {
    let text = form.given(slot.link).filter(|_| !form.is_unset(slot.link))?;
    let tool = toolbox.find(&StoredLink::parse(text)?.tool).ok()?;
    toolbox.has_all_shared(tool).then(|| link::form_of(toolbox.home().fields(), text))
}

/// The link that holds a card, with its inputs as they were typed.
pub fn write(toolbox: &Toolbox, card: &Form) -> String {
    let mut pairs = card.link_pairs();
    for (field, text) in card.all_given() {
        match pairs.iter_mut().find(|(key, _)| field.is(key)) {
            Some((_, written)) => text.clone_into(written),
            None => pairs.push((field.key(), text.to_owned())),
        }
    }
    StoredLink::new(card.link_version(), toolbox.home, pairs, None).to_string()
}

impl Slot {
    /// What the user calls it, or else its label.
    pub fn title(self, form: &Form) -> String {
        let name = form.given(self.name).filter(|_| !form.is_unset(self.name));
        name.unwrap_or(self.link.label).trim().to_owned()
    }
}
