//! `docs/finding-codes.md` is made from the tools' definitions.

use std::fs;

use fabricalc_kit::codes::Code;
use fabricalc_model::finding::{Code as _, Meanings};
use fabricalc_tools::TOOLS;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/finding-codes.md");

const INTRODUCTION: &str = "\
# Finding codes

Each finding in a report has a `level` (`fault`, `warning` or `info`), a `code` and a `message`.
Scripts should match the code, because the wording of a message may change. A later release may \
                            add codes.

This page is made from the code. To make it again, run `UPDATE_DOCS=1 cargo test -p \
                            fabricalc-tools code_list`.
";

/// A section for each set of tools that have codes in common.
fn page() -> String {
    let mut sections: Vec<(String, Vec<(&str, &str)>)> =
        vec![("Any tool".into(), Code::MEANINGS.to_vec())];
    let mut seen: Vec<Meanings> = Vec::new();
    for &codes in TOOLS.tools.iter().flat_map(|tool| tool.about.codes) {
        if seen.contains(&codes) {
            continue;
        }
        seen.push(codes);
        let givers = TOOLS.tools.iter().filter(|tool| tool.about.codes.contains(&codes));
        let title =
            givers.map(|tool| format!("`{}`", tool.about.name)).collect::<Vec<_>>().join(", ");
        match sections.iter_mut().find(|(own, _)| *own == title) {
            Some((_, listed)) => listed.extend(codes),
            None => sections.push((title, codes.to_vec())),
        }
    }
    let mut page = INTRODUCTION.to_owned();
    for (title, mut codes) in sections {
        page += &format!("\n## {title}\n\n| Code | Meaning |\n|---|---|\n");
        codes.sort_unstable();
        for (code, meaning) in codes {
            page += &format!("| `{code}` | {meaning} |\n");
        }
    }
    page
}

#[test]
fn the_list_of_codes_is_up_to_date() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PATH, page()).unwrap();
    }
    let written = fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    assert!(written == page(), "docs/finding-codes.md is stale; it says how to make it again");
}
