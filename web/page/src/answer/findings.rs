//! A list of findings.

use fabricalc_kit::codes::Code;
use fabricalc_model::finding::Finding;
use leptos::prelude::*;

pub fn findings(findings: &[Finding]) -> impl IntoView + use<> {
    // Each field echoes its own reading.
    let listed = findings.iter().filter(|finding| !finding.is(Code::ReadAs));
    let items = listed.map(|finding| {
        let (level, message) = (finding.level.name(), finding.message.clone());
        view! { <li class=level><strong>{level}</strong><span>{message}</span></li> }
    });
    view! { <ul class="findings">{items.collect_view()}</ul> }
}
