//! Slurm's two topologies, and its host lists.

use fabricalc_fabric::spec::Spec;
use fabricalc_formats::fabric::capture::Format;
use fabricalc_formats::fabric::nesting::Nesting;
use fabricalc_formats::fabric::slurm_writer;

use crate::{counts, design, problem, read, small};

pub const TREE: &str = "# SwitchName=old Nodes=gone\nswitchname=a NODES=r[0-1]n[08-10],x \
                        LinkSpeed=9 # note\nSwitchName=b \\\n  Nodes=x,y[9,11]\nSwitchName=top \
                        Switches=a,b\n";

#[test]
fn host_lists_multiply_out_and_a_node_may_have_two_switches() {
    let graph = read(TREE).graph;
    assert_eq!(graph.labels.join(" "), "r0n08 r0n09 r0n10 r1n08 r1n09 r1n10 x y9 y11 a b top");
    assert_eq!((counts(&graph), graph.links.len()), ([9, 0, 2, 1, 0], 12));
}

#[test]
fn bad_files_are_refused_by_line() {
    let cases = [
        ("SwitchName=b Nodes=n[0-99999999999]", "limit of 500,000"),
        ("SwitchName=b Nodes=n[0-999][0-999][0-999]", "limit of 500,000"),
        ("SwitchName=b Nodes=n[3-1]", "not a host list"),
        ("SwitchName=b Nodes=n[1-", "not a host list"),
        ("SwitchName=b Switches=c", "\"c\" is not defined"),
        ("SwitchName=b Switches=a,b", "loop"),
        ("SwitchName=a Nodes=m", "defined already"),
        ("SwitchName=b Nodes=m Switches=a", "not both"),
        ("BlockName=b Nodes=m", "mixes"),
    ];
    for (line, why) in cases {
        let problem = problem(&format!("SwitchName=a Nodes=n0\n{line}"));
        assert!(problem.starts_with("line 2: ") && problem.contains(why), "{problem}");
    }
}

#[test]
fn a_design_is_written_as_blocks_and_banks() {
    // 32 nodes, four to a leaf, and four blocks to a group of spines.
    let nodes: Vec<String> = (0..91).map(|node| format!("node{node}")).collect();
    let graph = design(&small(128));
    let tree = slurm_writer::tree(&Nesting::new(&graph, &nodes[..32], 1));
    assert!(
        tree.contains(
            "SwitchName=block7 Nodes=node[28-31]\nSwitchName=bank0 Switches=block[0-3]\n"
        ),
        "{tree}"
    );
    assert_eq!(counts(&read(&tree).graph), [32, 0, 8, 2, 1]);

    let racks = design(&Spec { gpus: 8 * 91, ..Spec::REFERENCE });
    let nesting = Nesting::new(&racks, &nodes, 18);
    let yaml = read(&slurm_writer::yaml(&nesting));
    // 32 nodes to a block, under one switch.
    assert_eq!(counts(&yaml.graph), [91, 0, 3, 1, 0]);
    let blocks = slurm_writer::blocks(&nesting).unwrap();
    assert!(
        blocks.ends_with("Nodes=node[72-89]\n# Too few for a block: node90\nBlockSizes=18,36,72\n"),
        "{blocks}"
    );
    let capture = read(&blocks);
    assert_eq!((capture.format, counts(&capture.graph)), (Format::SlurmBlock, [90, 0, 5, 0, 0]));
}
