//! Each lint, with its line.

use fabricalc_han::lint::lint;
use fabricalc_han::names::Version::{self, V4_1, V5_0};
use fabricalc_han::notes::MOST_OF_A_KIND;
use fabricalc_han::read::read;
use fabricalc_han::text::looks_like_rules;

use crate::mca;

/// `|` stands for a line break. Line 0 is the whole file.
#[track_caller]
fn check(version: Version, parameters: &str, file: &str, expected: &[(u32, &str)]) {
    let notes =
        lint(&read(file.replace('|', "\n").as_bytes(), version), &mca(version, parameters)).listed;
    let found: Vec<_> = notes
        .iter()
        .map(|note| (note.line.unwrap_or(0), fabricalc_model::finding::Code::name(note.lint)))
        .collect();
    assert_eq!(found, expected, "{notes:#?}");
}

#[test]
fn later_entries_hide_earlier_ones() {
    check(V5_0, "", "1 gather 1 2 1 1 3|0 tuned|64 basic|64 han", &[(3, "shadowed")]);
    check(
        V5_0,
        "",
        "1 gather 1 2 1 1 4|0 tuned|64 basic|99 basic|32 han",
        &[(3, "unsorted"), (4, "unsorted")],
    );
    check(V5_0, "", "1 gather 1 2 3|1 1 0 han|9 1 0 sm|5 1 0 han", &[(3, "unsorted")]);
    check(V5_0, "", "1 gather 2|2 1 1 1 0 han|2 1 1 1 0 han", &[(2, "shadowed")]);
    check(V5_0, "", "2|gather 1 2 1 1 1 0 han|9 0", &[(2, "shadowed"), (3, "wrong-count")]);
}

#[test]
fn counts_and_numbers_that_mislead() {
    check(V5_0, "", "1 gather 1 2 1 1 1|0 tuned|64 han", &[(3, "wrong-count")]);
    check(
        V5_0,
        "",
        "2 gather 1 2 1 1 2|0 tuned|reduce 1|2 1",
        &[(3, "stray-text"), (4, "discarded")],
    );
    check(V5_0, "", "1 gather 1 2 2|01 1 0 tuned|016 1 0 han", &[(3, "octal")]);
    check(V5_0, "", "1 gather 1 2 1 1 2|1 tuned|-2 han", &[(2, "gap"), (3, "overflow")]);
    // Without the name this is level 1, with one configuration of no rules.
    let shifted =
        [(2, "level-name"), (2, "never-consulted"), (3, "wrong-count"), (3, "wrong-count")];
    check(V4_1, "", "1 gather 1|intra_node 1|1 1 0 han", &shifted);
}

#[test]
fn a_short_file_names_the_count_that_it_breaks() {
    let notes = read(b"1\ngather 1\n2 1\n1 9000000000000000000\n0 tuned\n", V5_0).notes.listed;
    assert!(
        notes[0].message.ends_with("rule 2 of the 9000000000000000000 counted on line 4."),
        "{notes:?}"
    );
}

#[test]
fn lower_levels_need_a_step_that_reaches_them() {
    let (between, never) = ("1 scatter 1|1 1 1 1 0 basic", [(2, "never-consulted")]);
    check(V5_0, "", between, &never);
    check(V5_0, "coll_han_use_simple_scatter=1", between, &[]);
    check(V5_0, "coll_han_use_scatter_algorithm=simple", between, &[]);
    check(V4_1, "coll_han_use_simple_scatter=1", between, &never);
    check(V5_0, "", "1 scatter 2|1 1 1 1 0 basic|2 1 1 1 0 han @simple", &[]);
    check(
        V5_0,
        "coll_han_use_scatter_algorithm=1",
        "1 scatter 2|1 1 1 1 0 basic|2 1 1 1 0 han @simple",
        &never,
    );
    check(V5_0, "", "1 allreduce 2|0 1 1 1 0 basic|2 1 1 1 0 han @simple", &never);
    // An allgather ends with a bcast inside each node, whatever its algorithm.
    check(V5_0, "", "1 bcast 1|0 1 1 1 0 basic", &[]);
    check(
        V5_0,
        "coll_han_allgather_dynamic_global_communicator_module=3",
        "1 bcast 1|0 1 1 1 0 basic",
        &never,
    );
}

#[test]
fn rules_that_cannot_act() {
    check(V5_0, "", "1|scan 1 2 1 1 1 0 basic", &[(2, "never-consulted")]);
    check(V5_0, "", "1 barrier 1 2 1 1 2 0 basic|8 han", &[(2, "never-consulted")]);
    check(V5_0, "", "1 reduce 1 2 1 1 1|0 adapt", &[(2, "unusable-component")]);
    check(V5_0, "coll_adapt_priority=20", "1 reduce 1 2 1 1 1|0 adapt", &[]);
}

#[test]
fn the_two_crashes() {
    let flat = "1 allreduce 1 2 1 1 2 0 han|8 basic";
    check(V4_1, "", flat, &[(2, "crash-in-allreduce")]);
    check(V5_0, "", flat, &[]);
    let parameter = "coll_han_allreduce_dynamic_global_communicator_module=3";
    check(V4_1, parameter, "1 gather 1 2 1 1 1 0 han", &[(0, "crash-in-allreduce")]);
    check(V4_1, parameter, "1 allreduce 1 2 1 1 1 0 han", &[]);
    check(V5_0, "", "1 alltoall 1 2 1 1 1|0 han @0", &[(2, "crash-at-start")]);
}

#[test]
fn encodings_are_judged_as_open_mpi_meets_them() {
    check(V5_0, "", "\u{feff}1\r|gather 1 2 1 1 1 0 han\r|", &[]);
    check(V5_0, "", "# mine\r1\rgather 1 2 1 1 1 0 han\r", &[(0, "encoding"), (1, "discarded")]);
    check(V5_0, "", "1\0 \0g\0a\0", &[(0, "encoding"), (1, "discarded")]);
    check(V5_0, "", "1 gather 1 2 1 1 2 0 han\r|@simple\r|8 han", &[(2, "stray-text")]);
}

#[test]
fn notes_of_a_kind_are_capped() {
    let file = format!("1 gather 1 2 1 1 1000\n{}", "0 han\n".repeat(1000));
    let notes = lint(&read(file.as_bytes(), V5_0), &mca(V5_0, ""));
    assert_eq!(
        (notes.listed.len(), notes.unlisted as usize),
        (MOST_OF_A_KIND, 999 - MOST_OF_A_KIND)
    );
}

#[test]
fn other_files_are_not_taken_for_rules() {
    assert!(looks_like_rules(b"# site\n1\n7 1 # bcast\n inter_node 1\n 1 1\n 0 han @simple\n"));
    for other in [
        "",
        "0 node-a 0\n1 node-a 1",
        "1 2 3\n4 5 6",
        "GPU0 X NV18",
        "1 bcast is slow with han on our hosts",
    ] {
        assert!(!looks_like_rules(other.as_bytes()), "{other}");
    }
}
