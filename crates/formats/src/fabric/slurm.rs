//! Slurm's `topology.conf`, for the tree plugin and for the block plugin.

use fabricalc_model::show;

use super::capture::{Format, MOST_DEVICES};
use super::hostlist;
use super::listing::{Cable, Listed, Listing, Unit};
use super::names::Names;
use crate::found::Found;
use crate::problem::Problem;
use crate::stream::Stream;

const MOST_LINKS: usize = 60_000;

/// A switch's or a block's line.
#[derive(Default)]
pub(super) struct Definition {
    pub line: usize,
    pub name: String,
    pub nodes: String,
    pub switches: String,
}

fn is_definition(line: &str) -> bool {
    let key = line.split_once('=').map_or("", |(key, _)| key.trim_end());
    key.eq_ignore_ascii_case("SwitchName") || key.eq_ignore_ascii_case("BlockName")
}

fn problem(line: usize, what: &str, why: &str) -> Problem {
    Problem::at(line, [&show::quoted(what), why].join(" "))
}

/// Lines without comments, joined where one ends in a backslash, and with no space around `=`.
fn statements(stream: &Stream) -> Vec<(usize, String)> {
    let (mut statements, mut continues) = (Vec::<(usize, String)>::new(), false);
    for (line, text) in stream.lines() {
        let text = text.split('#').next().unwrap_or_default().trim_end();
        let tight = text.trim_end_matches('\\').split('=').collect::<Vec<_>>();
        let tight =
            if tight.len() > 1 { tight.iter().map(|part| part.trim()).collect() } else { tight }
                .join("=");
        let tight = tight + if text.ends_with(" \\") { " " } else { "" };
        match statements.last_mut() {
            Some((_, statement)) if continues => statement.push_str(&tight),
            _ if tight.is_empty() => {}
            _ => statements.push((line, tight)),
        }
        continues = text.ends_with('\\');
    }
    statements
}

pub(crate) fn read(stream: &Stream, found: &mut Found) {
    if stream.lines().any(|(_, line)| is_definition(line)) {
        found.add_listing(read_statements(&statements(stream)));
    }
}

fn read_statements(statements: &[(usize, String)]) -> Result<Listing, Problem> {
    let (mut definitions, mut format, mut least_block) = (Vec::new(), None, None);
    let mut includes = Vec::new();
    for (line, statement) in statements {
        let (first, rest) = statement.split_once([' ', '\t', '=']).unwrap_or_default();
        if is_definition(statement) {
            definitions.push(definition(*line, statement, &mut format)?);
        } else if first.eq_ignore_ascii_case("Include") {
            includes.push((
                *line,
                format!(
                    "it includes {}, which is not read: paste that file in place of the line",
                    show::quoted(rest.trim())
                ),
            ));
        } else if first.eq_ignore_ascii_case("BlockSizes") {
            least_block = rest.split(',').next().and_then(|size| size.trim().parse().ok());
        }
    }
    let mut listing = listing(format.unwrap_or(Format::SlurmTree), &definitions, least_block)
        .map_err(|problem| {
            includes.first().map_or(problem, |(line, why)| Problem::at(*line, why.clone()))
        })?;
    listing.gaps.extend(includes);
    Ok(listing)
}

fn definition(
    line: usize,
    statement: &str,
    format: &mut Option<Format>,
) -> Result<Definition, Problem> {
    let (mut definition, mut is_shown) = (Definition { line, ..Definition::default() }, false);
    let mut is_quoted = false;
    let is_gap = |c: char| {
        is_quoted ^= c == '"';
        matches!(c, ' ' | '\t') && !is_quoted
    };
    for word in statement.split(is_gap).filter(|word| !word.is_empty()) {
        let (key, value) = word.split_once('=').unwrap_or_default();
        let (slot, own) = match key.to_ascii_lowercase().as_str() {
            "switchname" => (&mut definition.name, Some(Format::SlurmTree)),
            "blockname" => (&mut definition.name, Some(Format::SlurmBlock)),
            "nodes" => (&mut definition.nodes, None),
            "switches" => (&mut definition.switches, Some(Format::SlurmTree)),
            "linkspeed" => continue,
            "level" | "blockindex" | "blocksize" => {
                is_shown = true;
                continue;
            }
            _ => return Err(problem(line, word, "is not a setting of a switch or a block")),
        };
        if own.is_some_and(|own| *format.get_or_insert(own) != own) {
            return Err(problem(line, word, "mixes switches and blocks in one file"));
        } else if !std::mem::replace(slot, value.trim_matches('"').replace(' ', ",")).is_empty() {
            return Err(problem(line, word, "repeats a setting"));
        }
    }
    // `scontrol show topology` also lists the nodes below a switch's children.
    if is_shown && !definition.switches.is_empty() {
        definition.nodes.clear();
    }
    Ok(definition)
}

/// `least_block` is the size that every block with any nodes must have.
pub(super) fn listing(
    format: Format,
    definitions: &[Definition],
    least_block: Option<usize>,
) -> Result<Listing, Problem> {
    let mut names = Names::default();
    for (place, Definition { line, name, nodes, switches }) in definitions.iter().enumerate() {
        if nodes.is_empty() == switches.is_empty() && format != Format::SlurmBlock {
            return Err(problem(*line, name, "needs either Nodes or Switches, and not both"));
        } else if names.number(name) != place {
            return Err(problem(*line, name, "is defined already"));
        }
    }
    let (mut units, cables) = connect(format, definitions, &names)?;
    refuse_loops(definitions, &cables)?;
    let mut gaps = Vec::new();
    for block in units
        .iter_mut()
        .filter(|unit| unit.listed == Listed::Switch && format == Format::SlurmBlock)
    {
        if block.ports == 0 {
            // An empty block only keeps a place, and is no switch.
            block.listed = Listed::Router;
        } else if let Some(least) = least_block.filter(|&least| block.ports < least) {
            gaps.push((
                block.line,
                format!(
                    "the block {} has {} of the {least} nodes that a block needs",
                    show::quoted(&block.label),
                    block.ports
                ),
            ));
        }
    }
    Ok(Listing { gaps, ..Listing::new(format, units, cables) })
}

/// A node is an adapter with a port for each switch that lists it.
fn connect(
    format: Format,
    definitions: &[Definition],
    names: &Names,
) -> Result<(Vec<Unit>, Vec<Cable>), Problem> {
    let unit = |listed, line, label: &str| Unit::new(listed, 0, line, label);
    let mut units: Vec<Unit> =
        definitions.iter().map(|switch| unit(Listed::Switch, switch.line, &switch.name)).collect();
    let (mut cables, mut nodes, mut room) = (Vec::new(), Names::default(), MOST_DEVICES);
    let mut last_parent = vec![usize::MAX; units.len()];
    for (parent, &Definition { line, ref name, nodes: ref listed, ref switches }) in
        definitions.iter().enumerate()
    {
        let children =
            hostlist::expand(if listed.is_empty() { switches } else { listed }, &mut room);
        for child in children.map_err(|why| Problem::at(line, why))? {
            let place = if listed.is_empty() {
                names.find(&child)
            } else {
                Some(definitions.len() + nodes.number(&child))
            };
            let place = place.ok_or_else(|| {
                problem(line, &child, "is not defined; the file may be cut short")
            })?;
            if place == units.len() {
                units.push(unit(Listed::Node, line, &child));
                last_parent.push(usize::MAX);
            } else if last_parent[place] == parent {
                continue;
            } else if format == Format::SlurmBlock {
                return Err(problem(line, &child, "is listed twice"));
            }
            last_parent[place] = parent;
            let ports = [place, parent].map(|unit| {
                units[unit].ports += 1;
                units[unit].ports - 1
            });
            if ports[0].max(ports[1]) >= MOST_LINKS {
                return Err(problem(line, name, "is past the limit of 60,000 links a switch"));
            }
            cables.push(Cable::new([place, parent], ports.map(|port| port as u16), None, line));
        }
    }
    Ok((units, cables))
}

/// Takes away switches whose children are gone. Any that stay are in a loop, or above one.
fn refuse_loops(definitions: &[Definition], cables: &[Cable]) -> Result<(), Problem> {
    let (mut children, mut parents) =
        (vec![0usize; definitions.len()], vec![Vec::new(); definitions.len()]);
    for &Cable { units: [child, parent], .. } in
        cables.iter().filter(|cable| cable.units[0] < definitions.len())
    {
        children[parent] += 1;
        parents[child].push(parent);
    }
    let mut free: Vec<usize> =
        (0..children.len()).filter(|&switch| children[switch] == 0).collect();
    while let Some(switch) = free.pop() {
        for &parent in &parents[switch] {
            children[parent] -= 1;
            free.extend((children[parent] == 0).then_some(parent));
        }
    }
    let looped = children.iter().position(|&count| count > 0).map(|switch| &definitions[switch]);
    looped.map_or(Ok(()), |switch| {
        Err(problem(switch.line, &switch.name, "has a loop of switches below it"))
    })
}
