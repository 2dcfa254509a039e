//! Giving each thing that was read its host, and each host one name.

use std::collections::{HashMap, HashSet};

use fabricalc_formats::fabric::listing::{Listed, Listing};
use fabricalc_formats::fabric::names::{ambiguous_hosts, short_host};
use fabricalc_formats::fabric::naming;
use fabricalc_formats::found::{Content, Thing};

use super::paths::{self, Entry};

#[derive(Default)]
struct Spellings {
    /// Each host's name as it was first spelled, by that name in lower case.
    first: HashMap<String, String>,
    /// Short names that need their domains.
    ambiguous: HashSet<String>,
}

impl Spellings {
    fn new(things: &[(usize, Thing)]) -> Self {
        let singles = things.iter().map(|(_, thing)| thing).filter(|thing| is_single(thing));
        let owned = singles.filter_map(|thing| Some((thing.host.as_deref()?, &*thing.format)));
        let ambiguous = ambiguous_hosts(owned).into_iter().map(str::to_owned).collect();
        Self { ambiguous, ..Self::default() }
    }

    fn of(&mut self, name: &str) -> String {
        let short = short_host(name.trim());
        self.of_whole(if self.ambiguous.contains(short) { name.trim() } else { short })
    }

    fn of_whole(&mut self, name: &str) -> String {
        self.first.entry(name.to_lowercase()).or_insert_with(|| name.to_owned()).clone()
    }

    fn has(&self, name: &str) -> bool {
        self.first.contains_key(&name.to_lowercase())
    }
}

/// Fills in the host of every thing that tells of one. Each comes with the place of its file in
/// `files`, whose paths share their first `start` bytes. Returns the hosts that nothing names.
pub fn identify(things: &mut [(usize, Thing)], files: &[String], start: usize) -> HashSet<String> {
    for (_, thing) in things.iter_mut() {
        thing.host.take_if(|host| naming::UNNAMED.contains(&short_host(host)));
    }
    let mut spellings = Spellings::new(things);
    let owners = adapters_owners(things, &mut spellings);
    for (_, thing) in things.iter_mut() {
        respell(thing, &mut spellings);
    }
    name_by_paths(things, files, start, &mut spellings);
    let mut unnamed = name_the_rest(things, files, start);
    name_by_guids(things, &owners, &mut unnamed);
    describe_adapters(things, &unnamed);
    unnamed
}

fn listings(things: &mut [(usize, Thing)]) -> impl Iterator<Item = &mut Listing> {
    things.iter_mut().filter_map(|(_, thing)| match &mut thing.content {
        Content::Listing(listing) => Some(listing),
        _ => None,
    })
}

/// The host of each GUID that a fabric's capture knows by name. A fabric's spellings come first.
fn adapters_owners(
    things: &mut [(usize, Thing)],
    spellings: &mut Spellings,
) -> HashMap<String, String> {
    let mut owners = HashMap::new();
    let mut all: Vec<&mut Listing> = listings(things).collect();
    all.sort_by_key(|listing| !listing.format.is_captured());
    for listing in all {
        let called = naming::call(&listing.units);
        for (unit, called) in listing.units.iter().zip(called).filter(|(_, called)| called.is_named)
        {
            let host = spellings.of_whole(&called.device);
            let guids =
                unit.ids.iter().filter(|id| id.starts_with("0x") && unit.listed == Listed::Adapter);
            owners.extend(guids.map(|guid| (guid.clone(), host.clone())));
        }
    }
    owners
}

fn respell(thing: &mut Thing, spellings: &mut Spellings) {
    let mut names: Vec<&mut String> = thing.host.iter_mut().collect();
    match &mut thing.content {
        Content::Run(_, hosts) => names.extend(hosts),
        Content::Pairs(table) => {
            names.extend(table.pairs.iter_mut().flat_map(|pair| &mut pair.hosts))
        }
        Content::Neighbours(own) => {
            names.extend(own.iter_mut().map(|neighbour| &mut neighbour.device))
        }
        _ => {}
    }
    for name in names {
        *name = spellings.of(name);
    }
}

fn needs_host(thing: &Thing) -> bool {
    thing.host.is_none() && thing.content.is_local()
}

/// Whether a host has only one of it.
fn is_single(thing: &Thing) -> bool {
    !matches!(
        thing.content,
        Content::Reports(_)
            | Content::Transfer(_)
            | Content::Nccl(_)
            | Content::Failure(_)
            | Content::LostGpu(_)
    )
}

fn name_by_paths(
    things: &mut [(usize, Thing)],
    files: &[String],
    start: usize,
    spellings: &mut Spellings,
) {
    let mut entries: Vec<Entry> =
        files.iter().map(|path| Entry { path, formats: Vec::new() }).collect();
    // A file with two of what a host has one of is not one host's.
    let mut mixed_files = HashSet::new();
    for (file, thing) in things.iter().filter(|(_, thing)| needs_host(thing)) {
        let format = (thing.format.as_str(), is_single(thing));
        if !entries[*file].formats.contains(&format) {
            entries[*file].formats.push(format);
        } else if format.1 {
            mixed_files.insert(*file);
        }
    }
    let hosts = paths::hosts(&entries, start, &|name| spellings.has(name));
    for (file, thing) in
        things.iter_mut().filter(|(file, thing)| needs_host(thing) && !mixed_files.contains(file))
    {
        thing.host = hosts[*file].as_deref().map(|name| spellings.of(name));
    }
}

/// Things without a name are all one host's, unless a format comes twice. Then only those of one
/// file are, and the second of a format in it is a second host's.
fn name_the_rest(things: &mut [(usize, Thing)], files: &[String], start: usize) -> HashSet<String> {
    let mut kinds = HashSet::new();
    let nameless = things.iter().map(|(_, thing)| thing).filter(|thing| needs_host(thing));
    let is_one_host =
        nameless.filter(|thing| is_single(thing)).all(|thing| kinds.insert(kind(thing)));
    let mut first_uses = HashMap::new();
    let (mut counts, mut unnamed) = (HashMap::<(&str, String), usize>::new(), HashSet::new());
    for (file, thing) in things.iter_mut().filter(|(_, thing)| needs_host(thing)) {
        // Pasted texts all have one name.
        let name = &files[*file][start..];
        let is_first_of_name = *first_uses.entry(name).or_insert(*file) == *file;
        let count = counts.entry((name, kind(thing))).or_default();
        *count += usize::from(is_single(thing) || *count == 0);
        let host = match *count {
            _ if is_one_host => String::new(),
            1 if is_first_of_name => name.to_owned(),
            nth => format!("{name}, part {nth}"),
        };
        unnamed.insert(host.clone());
        thing.host = Some(host);
    }
    unnamed
}

fn kind(thing: &Thing) -> String {
    match &thing.content {
        Content::Topology(topology) if topology.has_classes() => "topology".into(),
        _ => thing.format.clone(),
    }
}

/// A host that the fabric does not know by its name may be known by its adapters.
fn name_by_guids(
    things: &mut [(usize, Thing)],
    owners: &HashMap<String, String>,
    unnamed: &mut HashSet<String>,
) {
    let known: HashSet<&String> = owners.values().collect();
    let mut renamed = HashMap::new();
    for (_, thing) in things.iter() {
        if let (Content::Ports(ports), Some(host)) = (&thing.content, &thing.host)
            && !known.contains(host)
            && let Some(owner) =
                ports.iter().flat_map(|port| &port.ids).find_map(|id| owners.get(id))
        {
            renamed.insert(host.clone(), owner);
        }
    }
    unnamed.retain(|host| !renamed.contains_key(host));
    for host in things.iter_mut().filter_map(|(_, thing)| thing.host.as_mut()) {
        if let Some(&owner) = renamed.get(host) {
            host.clone_from(owner);
        }
    }
}

/// An adapter that still has its factory's description is given its host's name for it.
fn describe_adapters(things: &mut [(usize, Thing)], unnamed: &HashSet<String>) {
    let mut descriptions = HashMap::new();
    for (_, thing) in things.iter() {
        if let (Content::Ports(ports), Some(host)) = (&thing.content, &thing.host)
            && !unnamed.contains(host)
            && !host.contains(' ')
        {
            for port in ports {
                let guids = port.ids.iter().filter(|id| id.starts_with("0x"));
                descriptions
                    .extend(guids.map(|guid| (guid.clone(), format!("{host} {}", port.device))));
            }
        }
    }
    for listing in listings(things).filter(|_| !descriptions.is_empty()) {
        let called = naming::call(&listing.units);
        for (unit, _) in listing
            .units
            .iter_mut()
            .zip(called)
            .filter(|(unit, called)| unit.listed == Listed::Adapter && !called.is_named)
        {
            if let Some(description) = unit.ids.iter().find_map(|id| descriptions.get(id)) {
                unit.label.clone_from(description);
            }
        }
    }
}
