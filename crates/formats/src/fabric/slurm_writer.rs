//! A design as Slurm's `topology.conf` and `topology.yaml`.

use std::fmt::Write;

use super::hostlist::fold;
use super::nesting::Nesting;

/// A switch of the tree plugin, or a block, with its members as a host list.
struct Group {
    name: String,
    members: String,
    has_nodes: bool,
}

pub fn is_name(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// For the tree plugin.
pub fn tree(nesting: &Nesting) -> String {
    let mut text = String::from(
        "# TopologyPlugin=topology/tree\n# A block is the nodes that share the same leaves.\n",
    );
    for Group { name, members, has_nodes } in switches(nesting) {
        _ = writeln!(
            text,
            "SwitchName={name} {}={members}",
            if has_nodes { "Nodes" } else { "Switches" }
        );
    }
    text
}

/// For the block plugin. `None` unless scale-up domains span nodes.
pub fn blocks(nesting: &Nesting) -> Option<String> {
    let Domains { blocks, sizes, left_over } = Domains::of(nesting)?;
    let mut text = String::from("# TopologyPlugin=topology/block\n");
    for Group { name, members, .. } in blocks {
        _ = writeln!(text, "BlockName={name} Nodes={members}");
    }
    Some(format!("{text}{left_over}BlockSizes={}\n", sizes.join(",")))
}

/// The tree, which is the default, and the blocks if there are any.
pub fn yaml(nesting: &Nesting) -> String {
    let mut text =
        String::from("- topology: fabric\n  cluster_default: true\n  tree:\n    switches:\n");
    for Group { name, members, has_nodes } in switches(nesting) {
        let key = if has_nodes { "nodes" } else { "children" };
        _ = writeln!(text, "      - switch: {name}\n        {key}: \"{members}\"");
    }
    if let Some(Domains { blocks, sizes, left_over }) = Domains::of(nesting) {
        let sizes = sizes.join(", ");
        _ = writeln!(
            text,
            "- topology: domains\n  block:\n    block_sizes: [{sizes}]\n    blocks:"
        );
        for Group { name, members, .. } in blocks {
            _ = writeln!(text, "      - block: {name}\n        nodes: \"{members}\"");
        }
        text += &left_over;
    }
    text
}

/// A Slurm leaf for each block of nodes, one switch for each bank, and one on top.
fn switches(nesting: &Nesting) -> Vec<Group> {
    let mut switches = Vec::new();
    // Gives the parents' numbers and names.
    let mut add_tier = |stem: &str, children: &[String], parents: &[u32]| {
        let (mut first, mut numbers, mut names) = (0, Vec::new(), Vec::new());
        for run in parents.chunk_by(|a, b| a == b) {
            let (name, members) =
                (format!("{stem}{}", names.len()), fold(&children[first..first + run.len()]));
            switches.push(Group { name: name.clone(), members, has_nodes: stem == "block" });
            first += run.len();
            numbers.push(run[0]);
            names.push(name);
        }
        (numbers, names)
    };
    let (numbers, blocks) = add_tier("block", nesting.nodes, &nesting.blocks);
    if blocks.len() > 1 {
        let parents: Vec<u32> =
            numbers.iter().map(|&block| nesting.banks[block as usize]).collect();
        let (_, banks) = add_tier("bank", &blocks, &parents);
        if banks.len() > 1 {
            add_tier("top", &banks, &vec![0; banks.len()]);
        }
    }
    switches
}

/// The block plugin takes no block that is smaller than the others.
struct Domains {
    blocks: Vec<Group>,
    sizes: Vec<String>,
    /// A line of comment, or nothing.
    left_over: String,
}

impl Domains {
    fn of(nesting: &Nesting) -> Option<Self> {
        let size = nesting.domain?;
        let whole = nesting.nodes.chunks_exact(size);
        let left_over = match whole.remainder() {
            [] => String::new(),
            nodes => format!("# Too few for a block: {}\n", fold(nodes)),
        };
        let block = |(number, nodes)| Group {
            name: format!("block{number}"),
            members: fold(nodes),
            has_nodes: true,
        };
        let blocks: Vec<Group> = whole.enumerate().map(block).collect();
        let sizes =
            (0..=blocks.len().ilog2()).map(|doublings| (size << doublings).to_string()).collect();
        Some(Self { blocks, sizes, left_over })
    }
}
