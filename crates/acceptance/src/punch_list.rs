//! From symptoms to the punch list: one item for each cause, the worst first.

use std::collections::{HashMap, HashSet};

use fabricalc_fabric::sets::DisjointSets;
use fabricalc_formats::fabric::names::padded;
use fabricalc_model::finding::{Code as _, Finding, Level};
use fabricalc_model::show;
use serde::Serialize;

use crate::check::Check;
use crate::codes::Code;
use crate::symptom::{Area, Role, Spot, Symptom};

/// The places that an item's first line names. Its evidence has them all.
const MOST_PLACES: usize = 8;

/// Of several symptoms of one cause, the one whose code comes first here names it.
const TELLING_FIRST: &[Code] = &[
    Code::Corrupt,
    Code::GpuMissing,
    Code::WrongGpu,
    Code::DeviceMissing,
    Code::AbsentLeaf,
    Code::Miscabled,
    Code::WrongRail,
    Code::PortDown,
    Code::Missing,
    Code::DesignRate,
    Code::SlowLink,
    Code::LinkErrors,
    Code::NvlinkInactive,
    Code::PcieNarrow,
    Code::AcsOn,
    Code::SocketFallback,
    Code::GpudirectOff,
    Code::CopyFailed,
    Code::NoPeerAccess,
    Code::Aborted,
    Code::Incomplete,
    Code::SlowHost,
    Code::Slow,
    Code::Suspect,
];

#[derive(Serialize)]
pub struct Item {
    pub level: Level,
    pub code: &'static str,
    pub place: String,
    pub hosts: Vec<String>,
    pub problem: String,
    pub action: String,
    pub evidence: Vec<Citation>,
    #[serde(skip)]
    finding_code: Code,
    /// The checks that showed it, each with a host that it showed it on.
    #[serde(skip)]
    pub shown_by: Vec<(Option<String>, Check)>,
    /// The ports that it is on, each after its device.
    #[serde(skip)]
    pub ports: Vec<(String, String)>,
}

#[derive(Serialize)]
pub struct Citation {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub says: String,
}

pub fn punch_list(symptoms: &[Symptom], files: &[String]) -> Vec<Item> {
    let mut causes = DisjointSets::apart(symptoms.len());
    join_by_spot(symptoms, &mut causes);
    join_absences(symptoms, &mut causes);
    join_effects(symptoms, &mut causes);
    join_themes(symptoms, &mut causes);
    let item = |group: &Vec<usize>| {
        Item::new(&group.iter().map(|&place| &symptoms[place]).collect::<Vec<_>>(), files)
    };
    let mut items: Vec<Item> = groups(symptoms, &mut causes).iter().map(item).collect();
    items.sort_by_cached_key(|item| (item.level, rank(item.finding_code), padded(&item.place)));
    items
}

fn rank(code: Code) -> usize {
    TELLING_FIRST.iter().position(|&own| own == code).unwrap_or(TELLING_FIRST.len())
}

/// The symptoms of each cause, the most telling first.
fn groups(symptoms: &[Symptom], causes: &mut DisjointSets) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (place, number) in causes.number(0..symptoms.len() as u32).into_iter().enumerate() {
        groups.resize(groups.len().max(number as usize + 1), Vec::new());
        groups[number as usize].push(place);
    }
    for group in &mut groups {
        group.sort_by_cached_key(|&place| {
            let Symptom { role, code, level, .. } = &symptoms[place];
            let is_only_missed =
                *role == Role::Absence && (*code, *level) != (Code::PortDown, Level::Fault);
            let is_whole_switch = *code == Code::Missing && *role != Role::Absence;
            (
                matches!(role, Role::Effect(..)),
                is_only_missed,
                rank(if is_whole_switch { Code::DeviceMissing } else { *code }),
                *role == Role::Absence,
                *level,
            )
        });
    }
    groups
}

fn join_by_spot(symptoms: &[Symptom], causes: &mut DisjointSets) {
    let mut first_at = HashMap::<&Spot, u32>::new();
    for (place, symptom) in (0..).zip(symptoms) {
        for spot in &symptom.spots {
            causes.join(place, *first_at.entry(spot).or_insert(place));
        }
    }
}

/// A link that is down is not in the fabric's capture, so its two accounts may share no name. One
/// that a host lacks is then matched with a port that it calls down.
fn join_absences(symptoms: &[Symptom], causes: &mut DisjointSets) {
    let is_down = |place: &usize| {
        symptoms[*place].check == Check::Ports && symptoms[*place].code == Code::PortDown
    };
    let is_absent = |place: &usize| symptoms[*place].role == Role::Absence;
    let groups = groups(symptoms, causes);
    let mut unmatched = HashMap::<&String, Vec<usize>>::new();
    for group in groups.iter().rev().filter(|group| !group.iter().any(is_absent)) {
        for place in group.iter().copied().filter(is_down) {
            unmatched.entry(&symptoms[place].hosts[0]).or_default().push(place);
        }
    }
    for group in groups.iter().filter(|group| !group.iter().any(is_down)) {
        let hosts: HashSet<&String> = group
            .iter()
            .copied()
            .filter(is_absent)
            .flat_map(|place| &symptoms[place].hosts)
            .collect();
        for down in hosts.into_iter().filter_map(|host| unmatched.get_mut(host)?.pop()) {
            causes.join(group[0] as u32, down as u32);
        }
    }
}

/// An effect goes with the worst cause that would explain it, or else with the other effects on its
/// host.
fn join_effects(symptoms: &[Symptom], causes: &mut DisjointSets) {
    let mut by_level: Vec<(u32, &Symptom)> = (0..).zip(symptoms).collect();
    by_level.sort_by_key(|(_, symptom)| (symptom.level, rank(symptom.code)));
    let mut explaining = HashMap::<(&str, Area), u32>::new();
    for &(place, symptom) in &by_level {
        let areas: &[Area] = match symptom.role {
            Role::Cause(areas) => areas,
            Role::Absence => &[Area::Network],
            Role::Effect(..) => &[],
        };
        for host in &symptom.hosts {
            for &area in areas.iter().flat_map(|area| [area, &Area::Either]) {
                explaining.entry((host, area)).or_insert(place);
            }
        }
    }
    // One host's effect can explain a pair's or a job's, so those of fewest hosts come first.
    let mut effects: Vec<_> = by_level
        .into_iter()
        .filter_map(|(place, symptom)| match &symptom.role {
            Role::Effect(area, hosts) => Some((place, symptom, *area, hosts)),
            _ => None,
        })
        .collect();
    effects.sort_by_key(|(_, _, area, hosts)| (hosts.len(), *area == Area::Either));
    for (place, symptom, area, hosts) in effects {
        match (
            hosts.iter().find_map(|host| explaining.get(&(host.as_str(), area))),
            &symptom.hosts[..],
        ) {
            (Some(&cause), _) => causes.join(place, cause),
            (None, [host]) => {
                explaining.insert((host, area), place);
                explaining.entry((host, Area::Either)).or_insert(place);
            }
            (None, _) => {}
        }
    }
}

fn join_themes(symptoms: &[Symptom], causes: &mut DisjointSets) {
    let mut of_theme = HashMap::<_, Vec<u32>>::new();
    for group in groups(symptoms, causes) {
        let lead = &symptoms[group[0]];
        if let Some(theme) = &lead.theme {
            of_theme.entry((lead.code, theme)).or_default().push(group[0] as u32);
        }
    }
    for (_, leads) in of_theme.iter().filter(|((_, theme), leads)| leads.len() >= theme.least) {
        for &lead in leads {
            causes.join(leads[0], lead);
        }
    }
}

impl Item {
    /// The first symptom is the most telling.
    fn new(symptoms: &[&Symptom], files: &[String]) -> Self {
        let lead = symptoms[0];
        let alike = || {
            symptoms.iter().filter(|own| {
                (own.code, own.check, &own.theme) == (lead.code, lead.check, &lead.theme)
            })
        };
        let places = distinct(alike().map(|own| &own.place).filter(|place| !place.is_empty()));
        let (place, problem) = match &lead.theme {
            Some(theme) if places.len() > 1 => (some_of(&places), theme.what.clone()),
            _ => (lead.place.clone(), lead.what.clone()),
        };
        // A pair's result names two hosts, of which its cause may clear one.
        let is_blamed = |own: &&&Symptom| {
            matches!(own.role, Role::Effect(..)) == matches!(lead.role, Role::Effect(..))
                && (own.hosts.len() <= lead.hosts.len() || !matches!(own.role, Role::Effect(..)))
        };
        let hosts = distinct(symptoms.iter().filter(is_blamed).flat_map(|own| &own.hosts));
        let blamed: HashSet<&String> = hosts.iter().collect();
        let mut shown_by = Vec::new();
        for symptom in symptoms {
            let involved =
                if let Role::Effect(_, hosts) = &symptom.role { hosts } else { &symptom.hosts };
            let before = shown_by.len();
            shown_by.extend(
                involved
                    .iter()
                    .filter(|host| blamed.contains(host))
                    .map(|host| (Some(host.clone()), symptom.check)),
            );
            shown_by.extend((shown_by.len() == before).then_some((None, symptom.check)));
        }
        let mut said = HashSet::new();
        let cited =
            symptoms.iter().filter(|own| said.insert((own.sources.first(), &own.place, &own.what)));
        Self {
            level: symptoms.iter().map(|own| own.level).min().unwrap_or(lead.level),
            code: lead.code.name(),
            place: show::one_line(&place),
            problem: show::one_line(&problem),
            action: lead.action.clone(),
            evidence: cited.map(|own| Citation::new(own, files)).collect(),
            finding_code: lead.code,
            hosts: hosts.into_iter().filter(|host| !host.is_empty()).collect(),
            shown_by,
            ports: symptoms.iter().flat_map(|own| &own.spots).filter_map(Spot::port).collect(),
        }
    }

    pub fn sentence(&self) -> String {
        placed(&self.place, &self.problem)
    }

    pub fn finding(&self) -> Finding {
        Finding::new(self.level, self.finding_code, self.sentence())
    }
}

impl Citation {
    fn new(symptom: &Symptom, files: &[String]) -> Self {
        // What a link carried has no line, and its file is not the user's.
        let source = symptom.sources.first().filter(|source| source.line > 0);
        Self {
            file: source.map(|source| show::one_line(&files[source.file])),
            line: source.map(|source| source.line),
            says: show::one_line(&placed(&symptom.place, &symptom.what)),
        }
    }

    /// Such as `gpu03/ibstat.txt, line 12`.
    pub fn whereabouts(&self) -> Option<String> {
        self.file.as_ref().zip(self.line).map(|(file, line)| format!("{file}, line {line}"))
    }
}

fn placed(place: &str, what: &str) -> String {
    if place.is_empty() { what.to_owned() } else { format!("{place}: {what}") }
}

/// Each once, with `node9` before `node10`.
pub fn distinct<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut names: Vec<String> =
        names.into_iter().collect::<HashSet<_>>().into_iter().cloned().collect();
    names.sort_by_cached_key(|name| (padded(name), name.clone()));
    names
}

/// The first few, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    let is_cut = names.len() > MOST_PLACES + 1;
    let (first, rest) = names.split_at(if is_cut { MOST_PLACES } else { names.len() });
    let more = is_cut.then(|| format!("{} more", show::count(rest.len() as u64)));
    let all: Vec<&str> = first.iter().chain(&more).map(String::as_str).collect();
    // Cables' names are whole phrases.
    if names.iter().any(|name| name.contains(" to ")) {
        all.join("; ")
    } else {
        show::list(&all, "and")
    }
}
