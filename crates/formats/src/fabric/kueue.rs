//! A design as Kueue's Topology, followed by the labels of each node.

use std::fmt::Write;

use super::nesting::Nesting;

const HOST_NAME: &str = "kubernetes.io/hostname";
const LONGEST_LABEL: usize = 63;
const LONGEST_NAME: usize = 253;

/// `keys` are for the bank, the block and the scale-up domain. They and the names must be valid.
pub fn write(nesting: &Nesting, keys: [&str; 3]) -> String {
    let keys = &keys[..if nesting.domain.is_some() { 3 } else { 2 }];
    let mut text = String::from(
        "# kubectl apply --server-side --filename kueue-topology.yaml\n\
         apiVersion: kueue.x-k8s.io/v1beta2\nkind: Topology\nmetadata:\n  name: fabric\nspec:\n  levels:\n",
    );
    for key in keys.iter().chain([&HOST_NAME]) {
        _ = writeln!(text, "    - nodeLabel: \"{key}\"");
    }
    for (node, (name, &block)) in nesting.nodes.iter().zip(&nesting.blocks).enumerate() {
        _ = writeln!(
            text,
            "---\napiVersion: v1\nkind: Node\nmetadata:\n  name: \"{name}\"\n  labels:"
        );
        let values = [
            format!("bank{}", nesting.banks[block as usize]),
            format!("block{block}"),
            format!("domain{}", node / nesting.domain.unwrap_or(1)),
        ];
        for (key, value) in keys.iter().zip(values) {
            _ = writeln!(text, "    \"{key}\": {value}");
        }
    }
    text
}

/// A DNS subdomain in lower case.
pub fn is_name(name: &str) -> bool {
    let is_part =
        |part: &str| is_word(part, "-") && !part.contains(|c: char| c.is_ascii_uppercase());
    name.len() <= LONGEST_NAME && name.split('.').all(is_part)
}

pub fn is_label_key(key: &str) -> bool {
    let (prefix, name) = key.split_once('/').unwrap_or(("a", key));
    key != HOST_NAME && is_name(prefix) && is_word(name, "-_.")
}

/// Letters and digits, with any of `marks` between them.
fn is_word(word: &str, marks: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    word.len() <= LONGEST_LABEL
        && word.starts_with(is_plain)
        && word.ends_with(is_plain)
        && word.chars().all(|c| is_plain(c) || marks.contains(c))
}
