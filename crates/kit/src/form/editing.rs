//! Changing a form as a person does in the page.

use fabricalc_figures::drawing::Action;

use super::{Form, filled, preset_named};
use crate::field::{Accepts, Field, Preset};

impl Form {
    /// Gives an input as a person does in the page, where the latest choice wins.
    pub fn edit(&mut self, field: &Field, text: &str) {
        if let Accepts::Preset(presets) = field.accepts {
            self.change_preset(presets, self.chosen_preset(field), preset_named(field, text));
        }
        if let Some(other) = field.gives_way_to.and_then(|name| self.field(name)) {
            self.put(other, None);
        }
        self.put(field, Some(text));
    }

    /// A preset sets aside what was typed for its inputs, and going back to none brings that back.
    /// But if the preset has been altered, going to none keeps it as altered.
    fn change_preset(
        &mut self,
        presets: &'static [Preset],
        old: Option<&'static Preset>,
        new: Option<&'static Preset>,
    ) {
        let (old, all) = (Vec::from_iter(old), Vec::from_iter(presets));
        let is_altered = self.all_given().any(|(field, _)| filled(&old, field).is_some());
        let new = new.filter(|preset| !preset.values.is_empty());
        let texts = self.given.iter_mut().zip(&mut self.set_aside);
        for (field, (given, set_aside)) in self.fields.iter().zip(texts) {
            match new {
                Some(new) if filled(&[new], field).or(filled(&old, field)).is_some() => {
                    *set_aside = given.take().or(set_aside.take());
                }
                None if filled(&all, field).is_some() => {
                    let from_old = filled(&old, field).map(str::to_owned);
                    let before = set_aside.take();
                    *given = given.take().or(if is_altered { from_old } else { before });
                }
                _ => {}
            }
        }
    }

    /// Does what selecting a part of a picture or a table asks for.
    pub fn apply(&mut self, action: &Action) {
        let Some(field) = action.input().and_then(|input| self.field(input)) else { return };
        match action {
            Action::Set { value, .. } => self.edit(field, value),
            Action::Toggle { value, .. } => self.toggle(field, value),
            Action::Open { .. } => {}
        }
    }

    /// In a list of `key=text` items, gives a key its text, or with `None` takes it out.
    pub fn assign(&mut self, field: &Field, key: &str, text: Option<&str>) {
        let Accepts::List(separator) = field.accepts else { return };
        let is_kept = |item: &&str| {
            let own = item.split('=').next().unwrap_or_default().trim();
            !item.is_empty() && Some(*item) != field.unset && !own.eq_ignore_ascii_case(key)
        };
        let items = self.given(field).unwrap_or_default().split(separator).map(str::trim);
        let mut items: Vec<String> = items.filter(is_kept).map(str::to_owned).collect();
        items.extend(text.map(|text| format!("{key}={text}")));
        let joined = items.join(&separator.to_string());
        self.put(field, Some(joined.as_str()).filter(|joined| !joined.is_empty()));
    }

    fn toggle(&mut self, field: &Field, item: &str) {
        let listed = self.given(field).unwrap_or_default().split(',').map(str::trim);
        let mut listed: Vec<&str> =
            listed.filter(|own| !own.is_empty() && Some(*own) != field.unset).collect();
        if listed.contains(&item) {
            listed.retain(|own| *own != item);
        } else {
            listed.push(item);
        }
        self.put(field, Some(&listed.join(",")));
    }
}
