//! What the page says about inputs. It calls them by their labels, where flags and links have keys.

use fabricalc_model::show;
use fabricalc_model::value::Value;

use crate::draft::Draft;
use crate::field::Accepts;
use crate::form::Form;
use crate::refusal::{Fix, Refusal};
use crate::scenario::Part;
use crate::tool::Definition;

/// The text of a fix's button.
pub fn fix(tool: &Definition, refusal: &Refusal, fix: &Fix) -> String {
    let mut settings = Vec::new();
    for (key, text) in &fix.0 {
        let Ok(field) = tool.field(key) else { continue };
        let value = match field.read(text) {
            Ok(value @ Value::Text(_)) => field.spell(&value),
            _ => text.clone(),
        };
        if refusal.own_value(fix).is_some() {
            return format!("Use {value}");
        }
        settings.push(format!("{} to {value}", field.label));
    }
    format!("Set {}", show::list(&settings, "and"))
}

/// The value that is in force for a part. `None` for files and links, which are too long to say.
pub fn last_good(draft: &Draft, part: Part) -> Option<String> {
    let field = draft.typed.field_of(part)?;
    let entries = draft.in_force.form.entries();
    let entry = entries.iter().find(|entry| entry.field == field)?;
    (!matches!(field.accepts, Accepts::Link | Accepts::OwnLink))
        .then(|| field.spell(entry.readable()))
}

/// Says what `subject`, such as "The link", has in place of the changes that are held back, and of
/// any other `items` that the page holds back itself.
pub fn stand_ins(subject: &str, draft: &Draft, mut items: Vec<String>) -> Option<String> {
    for (change, _) in draft.held() {
        let touched = change.parts[0];
        items.push(match (draft.typed.field_of(touched), last_good(draft, touched)) {
            (Some(field), Some(value)) => format!("{} ({value})", field.label),
            (Some(field), None) => field.label.to_owned(),
            (None, _) => "the files".to_owned(),
        });
    }
    let value = if items.len() == 1 { "value" } else { "values" };
    let list = show::list(&items, "and");
    (!items.is_empty()).then(|| format!("{subject} uses the last good {value} of {list}."))
}

/// Says which inputs were automatic before, and have a value now.
pub fn newly_fixed(before: &Form, after: &Form) -> Option<String> {
    let mut fields = after.fields().to_vec();
    fields.retain(|field| before.is_unset(field) && !after.is_unset(field));
    let word = fields.first()?.unset?;
    Some(format!("No longer {word}: {}.", after.settings(&fields)))
}
