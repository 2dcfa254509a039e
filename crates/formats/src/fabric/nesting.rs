//! A design's nodes as a scheduler sees them: in scale-up domains, blocks and banks. On rails a
//! node has many leaves, so it is the block that groups them.

use fabricalc_fabric::graph::Graph;

pub struct Nesting<'a> {
    pub nodes: &'a [String],
    /// For each node.
    pub blocks: Vec<u32>,
    /// For each block.
    pub banks: &'a [u32],
    /// The nodes in a scale-up domain, where that is several.
    pub domain: Option<usize>,
}

impl<'a> Nesting<'a> {
    pub fn new(graph: &'a Graph, nodes: &'a [String], nodes_per_domain: u32) -> Self {
        let links = graph.endpoints().chunk_by(|a, b| a.lower == b.lower);
        Self {
            nodes,
            blocks: links.map(|links| graph.groups.seat(links[0].upper).block).collect(),
            banks: &graph.groups.banks,
            domain: (nodes_per_domain > 1).then(|| nodes.len().min(nodes_per_domain as usize)),
        }
    }
}
