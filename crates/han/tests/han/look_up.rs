//! The look-up and the MCA parameters behind it.

use fabricalc_han::mca::Mca;
use fabricalc_han::names::Version::{V4_1, V5_0};
use fabricalc_han::names::{Algorithm, Collective, Component, Level};
use fabricalc_han::read::read;
use fabricalc_han::resolve::{Call, resolve};

use crate::mca;

fn chosen(
    file: &str,
    mca: &Mca,
    level: Level,
    comm_size: u32,
    bytes: u64,
) -> (Component, Option<u32>) {
    let reading = read(file.as_bytes(), mca.version);
    let decision = resolve(
        &reading.blocks,
        mca,
        Call { collective: Collective::GATHER, level, comm_size, bytes },
    );
    (decision.component, decision.rule.map(|rule| rule.line))
}

#[test]
fn the_last_match_wins_and_a_miss_does_not_go_back() {
    let file = "1 gather 1 2 3\n1 3\n0 tuned\n900 basic\n100 han\n8 1\n1 basic\n16 0";
    let at = |ranks, bytes| chosen(file, &mca(V5_0, ""), Level::Global, ranks, bytes);
    assert_eq!([at(7, 99), at(7, 100)], [(Component::Tuned, Some(3)), (Component::Han, Some(5))]);
    assert_eq!([at(7, 900), at(8, 1)], [(Component::Han, Some(5)), (Component::Basic, Some(7))]);
    assert_eq!([at(8, 0), at(16, 5)], [(Component::Han, None); 2]);
}

#[test]
fn parameters_decide_where_the_file_does_not() {
    let between = |mca: Mca| chosen("1 gather 1 2 1 1 1 0 basic", &mca, Level::Inter, 4, 8).0;
    assert_eq!(
        [between(mca(V4_1, "")), between(mca(V5_0, ""))],
        [Component::Basic, Component::Tuned]
    );
    let line =
        "mpirun -n 4 --mca btl self,tcp --mca coll_han_gather_dynamic_inter_node_module 5 ./app";
    assert_eq!(between(mca(V5_0, line)), Component::Adapt);
    let off = mca(V5_0, "export OMPI_MCA_coll_han_use_dynamic_file_rules=\"false\"");
    assert_eq!(
        chosen("1 gather 1 2 1 1 1 0 basic", &off, Level::Global, 4, 8),
        (Component::Han, None)
    );
}

#[test]
fn default_stands_for_an_algorithm_and_a_parameter_overrides_the_file() {
    let running = |mca: Mca, asked| mca.running(Collective::GATHER, asked);
    assert_eq!(running(mca(V4_1, ""), Algorithm::Default), Algorithm::Intra);
    assert_eq!(running(mca(V5_0, ""), Algorithm::Default), Algorithm::Simple);
    assert_eq!(
        running(mca(V5_0, "coll_han_use_gather_algorithm=intra"), Algorithm::Simple),
        Algorithm::Intra
    );
}

#[test]
fn a_bad_parameter_is_named() {
    let refusal = |text| Mca::new(V5_0).apply(text).unwrap_err();
    assert_eq!(
        refusal("coll_han_priority=high"),
        r#""coll_han_priority" takes a whole number, not "high""#
    );
    assert!(refusal("coll_han_bcast_dynamic_intra_node_module=tuned").contains("3 tuned"));
    assert!(refusal("priority=9").starts_with(r#""priority=9" sets no parameter"#));
}
