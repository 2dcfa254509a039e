//! The input that links to the scenario on which a user's measurement was made.

use fabricalc_kit::form::Form;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::link;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::show;

pub const KEY: &str = "measured-on";

/// The inputs in a link to `tool`, which a refusal calls `what`.
pub fn open<I: Inputs>(tool: &str, what: &str, link: &str) -> Result<I, Refusal> {
    if !link::is_without_files_for(tool, link) {
        return Err(refusal(link, &format!("is not a link to {what}")));
    }
    Ok(I::from_values(&link::form_of(I::fields(), link).values()?))
}

pub fn refusal(link: &str, why: &str) -> Refusal {
    Refusal::of(KEY, format!("{} {why}", show::quoted(link))).try_values(["this"])
}

/// The link of a scenario, without the inputs that hold its measurement.
pub fn link(tool: &str, form: &Form, measurement: &[&str]) -> String {
    let mut form = form.clone();
    for key in measurement.iter().chain(&[KEY]) {
        form.put(form.field(key).expect("these are inputs of the tool"), None);
    }
    link::write(tool, &form)
}
