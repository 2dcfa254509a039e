//! Slurm's `topology.yaml`, which may hold several topologies. The default one is read.

use fabricalc_model::show;
use yaml_rust2::{Yaml, YamlLoader};

use super::capture::Format;
use super::listing::Listing;
use super::slurm::{self, Definition};
use crate::found::Found;
use crate::problem::Problem;
use crate::stream::Stream;

/// For each kind of topology but the tree: its key, its list's key and its members' names' key.
const GROUPINGS: [[&str; 3]; 3] =
    [["block", "blocks", "block"], ["ring", "rings", "ring"], ["torus3d", "toruses", "name"]];

pub fn read(stream: &Stream, found: &mut Found) {
    let starts_item = |text: &str| text.trim_start_matches([' ', '\t', '>']).starts_with("- ");
    let mut lines = stream.raw_lines().skip_while(|(_, text)| !starts_item(text)).peekable();
    let Some(&(line, first)) = lines.peek().filter(|_| {
        stream.lines().any(|(_, text)| text.trim_start_matches("- ").starts_with("topology:"))
    }) else {
        return;
    };
    // Pasting may have put the same marks before every line, and other text after the last.
    let margin = &first[..first.find('-').unwrap_or(0)];
    let own = lines
        .map(|(_, text)| text.strip_prefix(margin).unwrap_or(text.trim_start_matches(['>', ' '])));
    let text: String = own
        .take_while(|text| text.is_empty() || text.starts_with([' ', '-', '#']))
        .flat_map(|text| [text, "\n"])
        .collect();
    // Slurm's files have no use for aliases, with which a few lines can expand without bound.
    if text.contains('*') && text.contains('&') {
        return found.problems.push(Problem::at(line, "YAML aliases are not read".into()));
    }
    let listing = match YamlLoader::load_from_str(&text) {
        Ok(documents) => default_of(documents.first().map_or(&[], items), line),
        Err(error) => {
            Err(Problem::at(line + error.marker().line() - 1, "the YAML is damaged here".into()))
        }
    };
    found.add_listing(listing);
}

fn default_of(topologies: &[Yaml], line: usize) -> Result<Listing, Problem> {
    let is_default = |topology: &&Yaml| topology["cluster_default"].as_bool() == Some(true);
    let chosen = topologies.iter().find(is_default).into_iter().chain(topologies);
    let (chosen, definitions) = chosen
        .map(|own| (own, definitions(own, line)))
        .find(|(_, own)| !own.is_empty())
        .ok_or_else(|| Problem::at(line, "no topology here groups any nodes".into()))?;
    let is_tree = !chosen["tree"].is_badvalue();
    let least_block = items(&chosen["block"]["block_sizes"])
        .first()
        .and_then(Yaml::as_i64)
        .map(|size| size as usize);
    let mut listing = slurm::listing(
        if is_tree { Format::SlurmTree } else { Format::SlurmBlock },
        &definitions,
        least_block,
    )?;
    listing.format = if is_tree { Format::SlurmYamlTree } else { Format::SlurmYamlBlock };
    let name = |topology: &Yaml| show::quoted(&text(&topology["topology"]));
    let others: Vec<String> =
        topologies.iter().filter(|own| !std::ptr::eq(*own, chosen)).map(name).take(12).collect();
    if !others.is_empty() {
        listing.notes.push(format!(
            "The topology {} is shown, and not {}.",
            name(chosen),
            show::list(&others, "or")
        ));
    }
    Ok(listing)
}

fn definitions(topology: &Yaml, line: usize) -> Vec<Definition> {
    let definition = |member: &Yaml, key: &str| Definition {
        line,
        name: text(&member[key]),
        nodes: text(&member["nodes"]),
        switches: text(&member["children"]),
    };
    let switches =
        items(&topology["tree"]["switches"]).iter().map(|switch| definition(switch, "switch"));
    let groups = GROUPINGS.iter().flat_map(|&[kind, list, key]| {
        items(&topology[kind][list]).iter().map(move |group| (group, key))
    });
    switches.chain(groups.map(|(group, key)| definition(group, key))).collect()
}

fn items(list: &Yaml) -> &[Yaml] {
    list.as_vec().map_or(&[], Vec::as_slice)
}

fn text(value: &Yaml) -> String {
    match value {
        Yaml::String(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
        _ => String::new(),
    }
}
