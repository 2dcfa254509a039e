//! `ibnetdiscover`'s three forms, and designs read back.

use fabricalc_fabric::spec::{Layout, Spec};
use fabricalc_formats::fabric::ibnetdiscover;
use fabricalc_formats::stored;

use crate::{assert_same, counts, design, problem, read, small};

pub const GROUPED: &str = r#"Chassis 1 (guid 0x10)

Switch 5 "S-1" # "top" base port 0 lid 1 lmc 0
[1][ext 7] "S-2"[4] # "left" lid 2 2xNDR
[5] "H-9"[1](9) # "Mellanox Technologies Aggregation Node" lid 9 4xNDR

Non-Chassis Nodes

Switch 4 "S-2" # "left" base port 0 lid 2 lmc 0
[1] "H-3"[1](3) # "ant mlx5_10" lid 3 4xNDR
[2] "H-4"[1](4) # "ant mlx5_2" lid 4 4xNDR
[3] "H-5"[1](5) # "localhost mlx5_2" lid 5 4xNDR
[4] "S-1"[1][ext 7] # "top" lid 1 2xNDR

Ca 1 "H-3" # "ant mlx5_10"
[1](3) "S-2"[1] # lid 3 lmc 0 "left" lid 2 4xNDR
Ca 1 "H-4" # "ant mlx5_2"
[1](4) "S-2"[2] # lid 4 lmc 0 "left" lid 2 4xNDR
Ca 1 "H-5" # "localhost mlx5_2"
[1](5) "S-2"[3] # lid 5 lmc 0 "left" lid 2 4xNDR
Ca 1 "H-9" # "Mellanox Technologies Aggregation Node"
[1](9) "S-1"[5] # lid 9 lmc 0 "top" lid 1 4xNDR
"#;

#[test]
fn grouped_output_loses_its_aggregation_node_and_keeps_its_rates() {
    let capture = read(GROUPED);
    let graph = &capture.graph;
    assert_eq!(
        (counts(graph), capture.aggregation_nodes, capture.ungrouped_adapters),
        ([2, 0, 1, 1, 0], 1, 1)
    );
    assert_eq!(graph.labels, ["ant", "localhost mlx5_2", "left", "top"]);
    assert_eq!(
        ([0, 1, 2, 3].map(|link| graph.rate(link).0), graph.ports[3]),
        ([400.0, 400.0, 400.0, 200.0], 4)
    );
    // mlx5_2 is the first rail, though it is on the second port of the leaf.
    assert_eq!(
        [0, 1].map(|link| (graph.links[link].lower_port, graph.links[link].upper_port)),
        [(0, 1), (1, 0)]
    );

    let carried = stored::fabric::write(&capture);
    assert!(!carried.contains("ant") && !carried.contains("left"));
    assert_same(&read(&carried).graph, graph);
}

#[test]
fn the_short_form_needs_no_rates() {
    let capture =
        read("Switch 2 \"s\"\n[2] \"bee mlx5_0\"[1]\n\nCa 1 \"bee mlx5_0\"\n[1] \"s\"[2]\n");
    assert_eq!(
        (capture.graph.labels, capture.has_rates),
        (vec!["bee".to_owned(), "s".to_owned()], false)
    );
}

#[test]
fn contradictions_are_reported_by_line() {
    let cases = [
        (GROUPED[..GROUPED.find("Ca 1 \"H-9").unwrap()].to_owned(), "line 5: ", "has no record"),
        (
            GROUPED.replace("[1](4) \"S-2\"[2]", "[1](4) \"S-2\"[3]"),
            "line 11: ",
            "elsewhere on line 18",
        ),
        (
            GROUPED.replace("lid 1 2xNDR", "lid 1 4xNDR"),
            "line 4: ",
            "another width or speed on line 13",
        ),
        (GROUPED.replace("Ca 1 \"H-4\"", "Ca 1 \"H-3\""), "line 17: ", "has a record already"),
        (GROUPED.replace("Switch 4", "Switch 3"), "line 13: ", "does not have"),
    ];
    for (text, line, why) in cases {
        let problem = problem(&text);
        assert!(problem.starts_with(line) && problem.contains(why), "{problem}");
    }
}

#[test]
fn a_design_reads_back_as_itself_whatever_the_order_of_records() {
    let mut specs =
        vec![Spec::REFERENCE, Spec { gpus: 1024, fabric_manager: true, ..Spec::REFERENCE }];
    for layout in [Layout::Rail, Layout::TopOfRack, Layout::RailOnly] {
        for (gpus, planes) in [(4, 1), (20, 1), (32, 1), (64, 2), (84, 1), (128, 1), (200, 2)] {
            specs.push(Spec { layout, planes, ..small(gpus) });
        }
    }
    for spec in specs {
        let graph = design(&spec);
        let text = ibnetdiscover::write(&graph).unwrap();
        let capture = read(
            &text
                .split("\n\n")
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .collect::<Vec<_>>()
                .join("\n\n"),
        );
        println!("{spec:?}");
        assert_same(&capture.graph, &graph);
        assert_same(&read(&stored::fabric::write(&capture)).graph, &graph);
    }
}

#[test]
fn a_leaf_without_hosts_is_not_a_core_and_leaves_a_gap_in_their_ports() {
    let mut graph = design(&small(32));
    let (nodes, leaf) = (8, 8 + 1);
    graph.links.retain(|link| link.lower >= nodes || link.upper != leaf);
    let found = read(&ibnetdiscover::write(&graph).unwrap()).graph;
    assert_eq!(counts(&found), [8, 0, 8, 4, 0]);
    assert_eq!([0, 1, 2].map(|link| found.links[link].lower_port), [0, 2, 3]);
}
