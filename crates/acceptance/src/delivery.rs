//! The judgement of all the evidence together.

use fabricalc_model::finding::Findings;
use fabricalc_model::show;

use crate::benchmark::runs::Benchmark;
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::coverage::{Coverage, Verdict};
use crate::evidence::machines::Machine;
use crate::evidence::{Evidence, Source};
use crate::fabric::built::Built;
use crate::host::{counters, failures, gpus, link_rates, models, nccl, nvlink, pairs, pcie, ports};
use crate::node::fleet::Fleet;
use crate::punch_list::{Item, punch_list};
use crate::symptom::Symptom;
use crate::{fabric, node};

/// In order: those on counters and on GPUs look at what the rule before each has found.
const HOST_RULES: &[fn(&Case, &mut Notes)] = &[
    ports::judge,
    counters::judge,
    link_rates::judge,
    pcie::judge,
    nvlink::judge,
    gpus::judge,
    models::judge,
    failures::judge,
    nccl::judge,
    pairs::judge_tables,
    pairs::judge_transfers,
];

/// Further items are in the punch list, and counted among the findings.
const MOST_FINDINGS: usize = 200;
/// From this many, files that are unread for one reason are one item.
const MANY_UNREAD: usize = 3;

/// What the rules made of the evidence. A part is `None` where no file told of it.
pub struct Examination {
    pub fabric: Option<Built>,
    pub fleet: Option<Fleet>,
    pub benchmark: Option<Benchmark>,
    pub notes: Notes,
}

pub struct Delivery {
    pub verdict: Verdict,
    pub items: Vec<Item>,
    pub coverage: Coverage,
}

impl Examination {
    /// `shown` is the node that the user chose to see.
    pub fn new(case: &Case, machines: &[Machine], shown: Option<usize>) -> Self {
        let mut notes = Notes::default();
        for rule in HOST_RULES {
            rule(case, &mut notes);
        }
        let fabric = fabric::rules::judge(case, &mut notes);
        for machine in machines {
            node::rules::judge(machine, &mut notes);
        }
        let fleet = Fleet::compare(machines, shown, &mut notes);
        let benchmark = Benchmark::new(case, &mut notes);
        let designed_nodes = case.nodes().unwrap_or(0);
        if fabric.is_none()
            && case.evidence.has_hosts_facts()
            && notes.coverage.host_count() < designed_nodes
        {
            let (some, all) = (notes.coverage.host_count() as u64, designed_nodes as u64);
            let why = format!(
                "The files are of {} of the {} ordered.",
                show::count(some),
                show::counted(all, "node")
            );
            notes.coverage.doubt(None, Check::Files, &why);
        }
        Self { fabric, fleet, benchmark, notes }
    }
}

impl Delivery {
    /// Adds a finding for each item, each doubt and each remark.
    pub fn conclude(mut notes: Notes, evidence: &Evidence, findings: &mut Findings) -> Self {
        for (file, problem) in &evidence.problems {
            let source = Source { file: *file, line: problem.line.unwrap_or(0) };
            let symptom =
                Symptom::warning(Code::Unread, Check::Files, format!("Not read: {problem}."));
            let symptom = symptom.at(&show::quoted(&evidence.files[*file])).seen(source);
            let symptom = symptom.tied_to(format!("the reading of file {file}"));
            notes.add(symptom.gathered_as(MANY_UNREAD, format!("Not read: {}.", problem.message)));
        }
        let Notes { symptoms, mut coverage, remarks } = notes;
        let items = punch_list(&symptoms, &evidence.files);
        coverage.settle(&items);
        findings.0.extend(items.iter().take(MOST_FINDINGS).map(Item::finding));
        if let Some(rest) = items.get(MOST_FINDINGS..).filter(|rest| !rest.is_empty()) {
            findings.warn(
                Code::MoreItems,
                format!("The punch list has {} more.", show::counted(rest.len() as u64, "item")),
            );
        }
        for (why, hosts) in coverage.doubts() {
            let named = if hosts.is_empty() {
                String::new()
            } else {
                format!(" on {}", show::counted(hosts.len() as u64, "host"))
            };
            // The hosts may well be healthy, so only the grid names them.
            findings.info(Code::NotJudged, format!("Not judged{named}. {why}"));
        }
        findings.0.extend(remarks.0);
        Self { verdict: coverage.verdict(&items), items, coverage }
    }
}
