//! Which checks each host has had, and the verdict that they support.

use std::collections::{BTreeMap, HashMap, HashSet};

use fabricalc_formats::fabric::names::{family, padded};
use fabricalc_model::finding::Level;
use serde::Serialize;

use crate::check::Check;
use crate::punch_list::{Item, distinct};

/// Weakest first: one result that cannot be judged outweighs another that passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    NotChecked,
    Passed,
    CannotJudge,
    Warning,
    Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Accept,
    LookInto,
    Reject,
    CannotJudge,
}

pub type Statuses = [Status; Check::ALL.len()];

#[derive(Default)]
pub struct Coverage {
    hosts: HashMap<String, Statuses>,
    /// What is no one host's, such as the links between switches.
    pub shared: Statuses,
    /// Why some results cannot be judged, each with its hosts.
    doubts: BTreeMap<String, Vec<String>>,
}

/// Hosts that have had the same checks, with the same results.
pub struct Row {
    pub hosts: Vec<String>,
    pub statuses: Statuses,
}

impl Coverage {
    /// `None` is for no one host.
    pub fn mark(&mut self, host: Option<&str>, check: Check, status: Status) {
        let statuses = match host {
            Some(host) => self.of_host(host),
            None => &mut self.shared,
        };
        if let Some(own) = statuses.get_mut(check as usize) {
            *own = status.max(*own);
        }
    }

    /// Gives a host a row, though it may have had no check.
    pub fn of_host(&mut self, host: &str) -> &mut Statuses {
        if !self.hosts.contains_key(host) {
            self.hosts.insert(host.to_owned(), Statuses::default());
        }
        self.hosts.get_mut(host).expect("it was just added")
    }

    /// `why` is a sentence that also says what would settle it.
    pub fn doubt(&mut self, host: Option<&str>, check: Check, why: &str) {
        self.mark(host, check, Status::CannotJudge);
        self.doubts
            .entry(why.to_owned())
            .or_default()
            .extend(host.filter(|host| !host.is_empty()).map(str::to_owned));
    }

    /// Marks what the punch list found, and then doubts the hosts that lack a check which their
    /// like have had.
    pub fn settle(&mut self, items: &[Item]) {
        for item in items {
            let status = if item.level == Level::Fault { Status::Fault } else { Status::Warning };
            for (host, check) in &item.shown_by {
                self.mark(host.as_deref(), *check, status);
            }
        }
        for check in Check::ON_EVERY_HOST {
            let has = |statuses: &Statuses| statuses[check as usize] != Status::NotChecked;
            let families: HashSet<String> = self
                .hosts
                .iter()
                .filter(|(_, own)| has(own))
                .map(|(host, _)| family(host))
                .collect();
            let lacking = self.hosts.iter().filter(|(host, own)| {
                !has(own) && !host.is_empty() && families.contains(&family(host))
            });
            let hosts: Vec<String> = lacking.map(|(host, _)| host.clone()).collect();
            if !hosts.is_empty() {
                let [_, what, command] = check.words();
                self.doubts.insert(
                    format!(
                        "Other hosts had their {what} checked, and not these. Add their output of \
                         {command}."
                    ),
                    hosts,
                );
            }
        }
    }

    pub fn verdict(&self, items: &[Item]) -> Verdict {
        // One port's counters, one rank's log or one node's layout is too little to go by.
        let is_scrap = |check| {
            self.hosts.len() < 2 && matches!(check, Check::Errors | Check::Nccl | Check::Topology)
        };
        let has_passed =
            Check::ALL.into_iter().any(|check| self.has_been_run(check) && !is_scrap(check));
        match items.first().map(|worst| worst.level) {
            Some(Level::Fault) => Verdict::Reject,
            Some(_) => Verdict::LookInto,
            None if has_passed && self.doubts.is_empty() => Verdict::Accept,
            None => Verdict::CannotJudge,
        }
    }

    pub fn has_been_run(&self, check: Check) -> bool {
        self.hosts
            .values()
            .chain([&self.shared])
            .any(|own| own[check as usize] != Status::NotChecked)
    }

    pub fn host_count(&self) -> usize {
        self.hosts.len()
    }

    /// Each reason, with its hosts in order.
    pub fn doubts(&self) -> impl Iterator<Item = (&str, Vec<String>)> {
        self.doubts.iter().map(|(why, hosts)| (why.as_str(), distinct(hosts)))
    }

    /// The worst first.
    pub fn rows(&self) -> Vec<Row> {
        let mut alike = HashMap::<Statuses, Vec<&String>>::new();
        for (host, statuses) in &self.hosts {
            alike.entry(*statuses).or_default().push(host);
        }
        let mut rows: Vec<Row> = alike
            .into_iter()
            .map(|(statuses, hosts)| Row { hosts: distinct(hosts), statuses })
            .collect();
        rows.sort_by_cached_key(|row| {
            (
                std::cmp::Reverse(row.statuses.iter().max().copied()),
                padded(&row.hosts[0]),
                row.statuses,
            )
        });
        rows
    }
}
