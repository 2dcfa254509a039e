//! Keeping the inputs that two forms share alike.

use fabricalc_model::value::Value;

use super::{Entry, Form, preset_named};
use crate::field::Sharing;

impl Form {
    /// Takes over the inputs that are shared with another form.
    pub fn adopt(&mut self, other: &Self) {
        self.adopt_entries(other, &other.entries());
    }

    /// The same without the [`Sharing::Extra`] ones.
    pub fn adopt_followed(&mut self, other: &Self) {
        let mut entries = other.entries();
        entries.retain(|entry| entry.field.sharing != Sharing::Extra);
        self.adopt_entries(other, &entries);
    }

    /// The same, for those that are not as they were `before`.
    pub fn adopt_changes(&mut self, before: &Self, other: &Self) {
        if before == other {
            return;
        }
        let (earlier, mut entries) = (before.entries(), other.entries());
        // A new preset clears what it fills in, so then all the values have to come again.
        let names = |form: &Self| Vec::from_iter(form.presets().iter().map(|preset| preset.name));
        if names(before) == names(other) {
            entries.retain(|entry| !earlier.contains(entry));
        }
        self.adopt_entries(other, &entries);
    }

    fn adopt_entries(&mut self, other: &Self, theirs: &[Entry]) {
        let mut pairs = Vec::new();
        for &field in self.fields.iter().filter(|field| field.shared_name().is_some()) {
            let Some(entry) =
                theirs.iter().find(|entry| entry.field.shared_name() == field.shared_name())
            else {
                continue;
            };
            let says_nothing = matches!(entry.field.sharing, Sharing::StandsFor(_))
                && entry.value == Ok(Value::Unset);
            let is_beyond_limits = entry.value.is_ok() && field.read(&entry.text).is_err();
            if !says_nothing && !is_beyond_limits {
                pairs.push((field, entry));
            }
        }
        for (field, entry) in &pairs {
            let [own, new] = [self.chosen_preset(field), preset_named(field, &entry.text)];
            if own.map(|preset| preset.name) != new.map(|preset| preset.name) {
                self.edit(field, &entry.text);
            }
        }
        for (field, entry) in pairs {
            let must_be_given = entry.is_given || field.default != entry.field.default;
            self.put(field, must_be_given.then_some(&entry.text));
            if let (Some(own), Some(theirs)) = (self.place_of(field), other.place_of(entry.field)) {
                self.set_aside[own].clone_from(&other.set_aside[theirs]);
            }
        }
    }
}
