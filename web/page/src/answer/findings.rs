//! A list of findings.

use fabricalc_kit::codes::Code;
use fabricalc_model::finding::Finding;
use leptos::prelude::*;

pub fn findings(findings: &[Finding]) -> impl IntoView + use<> {
    // Each field says for itself how it was read, and whether it is used.
    let listed = findings.iter().filter(|own| !own.is(Code::ReadAs) && !own.is(Code::InputUnused));
    let items = listed.map(|finding| {
        let (level, message) = (finding.level.name(), finding.message.clone());
        view! { <li class=level><strong>{level}</strong><span>{message}</span></li> }
    });
    view! { <ul class="findings">{items.collect_view()}</ul> }
}
