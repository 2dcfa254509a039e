//! Reading files one at a time, and then joining what they told.

use std::collections::{HashMap, HashSet};

use fabricalc_formats::fabric::neighbours::Neighbour;
use fabricalc_formats::found::{Content, Thing};
use fabricalc_formats::observed::{Place, Port};
use fabricalc_formats::problem::Problem;
use fabricalc_formats::readers;
use fabricalc_formats::stored::captures::{self, Contents};

use super::fabrics::{Fabrics, Given, Table};
use super::order::lateness;
use super::{Evidence, Recognised, Seen, Source, identity, paths};

#[derive(Default)]
pub struct Gatherer {
    files: Vec<String>,
    /// Each with the place of its file.
    things: Vec<(usize, Thing)>,
    problems: Vec<(usize, Problem)>,
    /// The hosts of what a link carried, which has no names.
    stand_ins: Vec<String>,
}

impl Gatherer {
    /// Takes in one file's text, or why it has none.
    pub fn read(&mut self, path: &str, text: Result<&str, Problem>) {
        let file = self.files.len();
        self.files.push(path.replace('\\', "/").trim_start_matches("./").replace("/./", "/"));
        let (things, mut problems) = match text.map(|text| (captures::read(text), text)) {
            Ok((Some(Ok(stored)), _)) => (self.stored_things(stored), Vec::new()),
            Ok((Some(Err(problem)), _)) | Err(problem) => (Vec::new(), vec![problem]),
            Ok((None, text)) if text.trim().is_empty() => {
                (Vec::new(), vec![Problem::new("it is empty".into())])
            }
            Ok((None, text)) => {
                let found = readers::read(text);
                (found.things, found.problems)
            }
        };
        if things.is_empty() && problems.is_empty() {
            problems.push(Problem::new("no capture or log was recognised in it".into()));
        }
        self.things.extend(things.into_iter().map(|thing| (file, thing)));
        self.problems.extend(problems.into_iter().map(|problem| (file, problem)));
    }

    pub fn finish(self) -> Evidence {
        let Self { files, mut things, mut problems, stand_ins } = self;
        let start = paths::shared_start(&files);
        let mut unnamed = identity::identify(&mut things, &files, start);
        unnamed.extend(stand_ins);
        let files: Vec<String> = files.iter().map(|path| path[start..].to_owned()).collect();
        let mut evidence = Evidence { files, unnamed, ..Evidence::default() };
        let (mut given, mut neighbours) = (Vec::new(), Vec::new());
        drop_outdated(&mut things, &evidence.files);
        for (file, thing) in things {
            evidence.add(file, thing, &mut given, &mut neighbours);
        }
        keep_fabric_neighbours(&mut neighbours, &evidence);
        let before = problems.len();
        evidence.fabrics = Fabrics::sort(given, &neighbours, &evidence.files, &mut problems);
        let is_unread = |name: &String| {
            problems[before..].iter().any(|(file, _)| evidence.files[*file] == *name)
        };
        evidence.recognised.retain(|own| !is_unread(&own.name));
        Evidence { problems, ..evidence }
    }

    fn stored_things(&mut self, stored: Contents) -> Vec<Thing> {
        let thing = |host: Option<&String>, format: &str, content| Thing {
            format: format.to_owned(),
            line: 0,
            host: host.cloned(),
            content,
        };
        let Contents { fabric, topologies, sweeps, runs, is_paired } = stored;
        let mut things = Vec::from_iter(
            fabric.map(|capture| thing(None, capture.format.name(), Content::Saved(capture))),
        );
        let lone = topologies.first().filter(|_| topologies.len() == 1 && !is_paired).cloned();
        let (mut loose, mut machines) = (topologies.into_iter(), Vec::new());
        for mut sweep in sweeps {
            let by_place = || if is_paired { None } else { loose.next().or(lone.clone()) };
            machines.push((sweep.topology.take().or_else(by_place), Some(sweep)));
        }
        machines.extend(loose.map(|topology| (Some(topology), None)));
        let is_alone = machines.len() == 1;
        for (topology, sweep) in machines {
            let host = (!is_alone).then(|| format!("node {}", self.stand_ins.len()));
            things.extend(
                topology
                    .map(|own| thing(host.as_ref(), &own.format.clone(), Content::Topology(own))),
            );
            things.extend(
                sweep.map(|own| thing(host.as_ref(), &own.format.clone(), Content::Sweep(own))),
            );
            self.stand_ins.extend(host);
        }
        things.extend(
            runs.into_iter()
                .map(|run| thing(None, run.format.name(), Content::Run(run, Vec::new()))),
        );
        things
    }
}

/// What a host printed "before" gives way to what it printed later.
fn drop_outdated(things: &mut Vec<(usize, Thing)>, files: &[String]) {
    let is_hosts = |thing: &Thing| {
        thing.content.is_local() && !matches!(thing.content, Content::Neighbours(_))
    };
    let key = |thing: &Thing| (thing.host.clone(), thing.format.clone());
    let earlier: HashSet<usize> =
        (0..files.len()).filter(|&file| lateness(&files[file]) < 0).collect();
    let later =
        things.iter().filter(|(file, _)| !earlier.is_empty() && lateness(&files[*file]) > 0);
    let renewed: HashSet<_> = later.map(|(_, thing)| key(thing)).collect();
    let renewed_hosts: HashSet<_> = renewed.iter().map(|(host, _)| host).collect();
    let is_outdated = |thing: &Thing| match thing.content {
        Content::Failure(_) | Content::LostGpu(_) => renewed_hosts.contains(&thing.host),
        _ => is_hosts(thing) && renewed.contains(&key(thing)),
    };
    things.retain(|(file, thing)| !(earlier.contains(file) && is_outdated(thing)));
}

/// A host also has neighbours on its management and front-end networks. Its RDMA ports, where they
/// are known, show which are the fabric's.
fn keep_fabric_neighbours(tables: &mut Vec<Table>, evidence: &Evidence) {
    let mut ports = HashMap::<&String, Vec<&Port>>::new();
    for seen in evidence.ports.iter().filter(|_| !tables.is_empty()) {
        ports.entry(&seen.host).or_default().extend(&seen.what);
    }
    tables.retain_mut(|table| {
        let Some(ports) = ports.get(&table.host).filter(|_| !table.host.is_empty()) else {
            return true;
        };
        let count =
            |is_ethernet| ports.iter().filter(|port| port.is_ethernet == Some(is_ethernet)).count();
        let is_rdma = |own: &Neighbour| {
            ports.iter().any(|port| port.interface.as_ref() == Some(&own.local_port))
        };
        if table.what.iter().any(is_rdma) {
            table.what.retain(is_rdma);
        }
        count(false) <= count(true)
    });
}

impl Evidence {
    fn add(
        &mut self,
        file: usize,
        thing: Thing,
        given: &mut Vec<(Source, Given)>,
        neighbours: &mut Vec<Table>,
    ) {
        let Thing { format, line, host, content } = thing;
        let named = match &content {
            Content::Run(_, hosts) if hosts.len() == 1 => hosts.first(),
            _ => host.as_ref().filter(|&host| !self.unnamed.contains(host)),
        };
        let recognised =
            Recognised { name: self.files[file].clone(), format, host: named.cloned() };
        // A listing and the remarks on its ports are one program's output.
        let is_more =
            |last: &Recognised| last.name == recognised.name && last.format == recognised.format;
        if !(matches!(content, Content::Reports(_))
            && host.is_none()
            && self.recognised.last().is_some_and(is_more))
        {
            self.recognised.push(recognised);
        }
        let (host, source) = (host.unwrap_or_default(), Source { file, line });
        match content {
            Content::Ports(what) => self.ports.push(Seen { what, host, source }),
            Content::Reports(mut what) => {
                for report in
                    what.reports.iter_mut().filter(|report| report.place == Place::Local(None))
                {
                    report.place =
                        Place::Local(paths::adapter(&self.files[file]).map(str::to_owned));
                }
                self.reports.push(Seen { what, host, source });
            }
            Content::NvLinks(what) => self.nvlinks.push(Seen { what, host, source }),
            Content::LostGpu(what) => self.lost_gpus.push(Seen { what, host, source }),
            Content::Failure(what) => self.failures.push(Seen { what, host, source }),
            Content::Functions(what) => self.functions.push(Seen { what, host, source }),
            Content::Nccl(what) => self.nccl.push(Seen { what, host, source }),
            Content::Topology(what) => self.topologies.push(Seen { what, host, source }),
            Content::Sweep(what) => self.sweeps.push(Seen { what, host, source }),
            Content::Transfer(what) => self.transfers.push(Seen { what, host, source }),
            Content::Pairs(what) => self.pairs.push(Seen { what, host, source }),
            Content::Run(run, hosts) => self.runs.push(Seen { what: (run, hosts), host, source }),
            Content::Neighbours(what) => neighbours.push(Seen { what, host, source }),
            Content::Listing(listing) => given.push((source, Given::Listing(Box::new(listing)))),
            Content::Saved(capture) => given.push((source, Given::Saved(Box::new(capture)))),
        }
    }
}
