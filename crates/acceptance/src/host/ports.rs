//! Adapters' ports that are down, slow or gone.
//!
//! A node also has storage and front-end ports at other rates, and often unplugged ones. Its
//! compute ports are taken to be the largest group of one model and link layer.

use std::collections::{BTreeMap, HashMap, HashSet};

use fabricalc_formats::fabric::names::family;
use fabricalc_formats::observed::{Port, State};
use fabricalc_model::show;
use fabricalc_model::stats::most_common;
use fabricalc_model::units::Gbps;

use super::accounts::{Host, hosts, shared_names};
use super::bystanders::bystanders;
use super::rails::Layouts;
use crate::case::{Case, Notes, yardstick};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::Source;
use crate::symptom::{MANY, NETWORK, Role, Symptom, level};

/// What ties together all the signs that the hosts' links are below the design's rate.
pub const HOST_RATE: &str = "the rate of host links";
/// Hosts of further kinds are not compared.
const MOST_KINDS: usize = 32;

/// An adapter's model, and whether it is set to Ethernet.
type Kind<'a> = (Option<&'a str>, Option<bool>);

/// A port's name, and its adapter's model.
type Slot<'a> = (String, Option<&'a str>);

/// Hosts that should be alike.
struct Like<'a> {
    hosts: Vec<&'a Host<'a>>,
    compute: Kind<'a>,
    /// How many compute ports each has, and should have up at what rate if the user says.
    usual_count: usize,
    wanted_count: Option<usize>,
    wanted_rate: Option<Gbps>,
    /// For each slot: on how many hosts it is up, and the rate to expect of it.
    by_name: HashMap<Slot<'a>, (usize, Option<f64>)>,
    /// Most compute ports are below the rate that was ordered.
    is_all_slow: bool,
}

pub fn judge(case: &Case, notes: &mut Notes) {
    let hosts = hosts(case.evidence);
    let (mut rest, silent): (Vec<&Host>, Vec<&Host>) =
        hosts.iter().partition(|host| host.ports.iter().any(|(port, _)| port.state.is_some()));
    for host in silent {
        notes.coverage.of_host(host.name);
        notes.remark(
            Code::Caveat,
            "ibdev2netdev shows the state of IP interfaces, which RDMA does not need. Add ibstat \
             for that of the ports.",
        );
    }
    shared_names(case.evidence, notes);
    let (layouts, bystanders) = (Layouts::new(case.evidence), bystanders(case.evidence));
    for nth in 0..MOST_KINDS {
        // Only the commonest kind of host is held to the design.
        let Some(like) = Like::take(&mut rest, (nth == 0).then_some(case)) else { break };
        for host in &like.hosts {
            let before = notes.symptoms.len();
            let fast = like.judge(host, &layouts, case, notes);
            if notes.symptoms.len() == before && !bystanders.contains(host.name) {
                like.doubt_without_order(host, fast, notes);
            }
        }
    }
    for host in rest {
        notes.doubt(
            host.name,
            Check::Ports,
            "There are too many kinds of host to compare their ports.",
        );
    }
}

fn kind(port: &Port) -> Kind<'_> {
    (port.model.as_deref(), port.is_ethernet)
}

fn is_up(port: &Port) -> bool {
    port.state == Some(State::Active)
}

impl<'a> Host<'a> {
    fn of_kind(&'a self, wanted: Kind<'a>) -> impl Iterator<Item = &'a Port> + Clone {
        self.ports
            .iter()
            .map(|(port, _)| port)
            .filter(move |port| port.state.is_some() && kind(port) == wanted)
    }
}

impl<'a> Like<'a> {
    /// Takes out of `rest` the hosts of the kind that has the most ports.
    fn take(rest: &mut Vec<&'a Host<'a>>, ordered: Option<&Case>) -> Option<Self> {
        let mut totals = BTreeMap::<Kind, (usize, u64)>::new();
        for (port, _) in
            rest.iter().flat_map(|host| &host.ports).filter(|(port, _)| port.state.is_some())
        {
            let total = totals.entry(kind(port)).or_default();
            *total = (total.0 + 1, total.1 + port.rate.map_or(0, |rate| rate.0 as u64));
        }
        let (compute, _) = totals.into_iter().max_by_key(|&(_, total)| total)?;
        let count = |host: &'a Host| host.of_kind(compute).count();
        let usual_count = most_common(rest.iter().flat_map(|host| vec![count(host); count(host)]))?;
        let is_full = |host: &&'a Host| 2 * count(host) > usual_count;
        let families: HashSet<String> =
            rest.iter().copied().filter(is_full).map(|host| family(host.name)).collect();
        let usual_ports =
            most_common(rest.iter().copied().filter(is_full).map(|host| host.ports.len()))?;
        let has_lost_many =
            |host: &Host| host.ports.len() < usual_ports && families.contains(&family(host.name));
        let hosts: Vec<&Host> =
            rest.extract_if(.., |host| is_full(host) || has_lost_many(host)).collect();
        let mut rates = HashMap::<_, Vec<Option<f64>>>::new();
        for (port, _) in hosts.iter().flat_map(|host| &host.ports).filter(|(port, _)| is_up(port)) {
            rates
                .entry((port.name(), port.model.as_deref()))
                .or_default()
                .push(port.rate.map(|rate| rate.0));
        }
        let by_name = rates
            .into_iter()
            .map(|(name, rates)| (name, (rates.len(), yardstick(rates.into_iter().flatten()))))
            .collect();
        let (wanted_count, wanted_rate) =
            ordered.map_or((None, None), |case| (case.nics_per_node(), case.nic_rate()));
        let compute_rates = hosts
            .iter()
            .flat_map(|host| host.of_kind(compute))
            .filter(|port| is_up(port))
            .filter_map(|port| port.rate);
        let is_all_slow = most_common(compute_rates)
            .zip(wanted_rate)
            .is_some_and(|(usual, wanted)| usual < wanted);
        Some(Self { hosts, compute, usual_count, wanted_count, wanted_rate, by_name, is_all_slow })
    }

    fn peers(&self, port: &'a Port) -> (usize, Option<f64>) {
        self.by_name.get(&(port.name(), port.model.as_deref())).copied().unwrap_or_default()
    }

    /// Returns how many compute ports are up at full rate.
    fn judge(&self, host: &'a Host, layouts: &Layouts, case: &Case, notes: &mut Notes) -> usize {
        notes.passed(host.name, Check::Ports);
        let up = host.of_kind(self.compute).filter(|port| is_up(port));
        let top_rate = self.wanted_rate.map(|rate| rate.0).or(up
            .clone()
            .filter_map(|port| port.rate)
            .map(|rate| rate.0)
            .reduce(f64::max));
        let fast =
            up.clone().filter(|port| port.rate.is_none_or(|rate| Some(rate.0) >= top_rate)).count();
        // Nodes are built with 1, 2, 4, 8 or 16 compute ports, so any other number has lost some,
        // unless those above 8 are for storage.
        let may_be_storage = |count: usize| count > 8 && !self.usual_count.is_power_of_two();
        let is_short = |count: usize| match self.wanted_count {
            Some(wanted) => count < wanted,
            None => !count.is_power_of_two() && !may_be_storage(count),
        };
        let stranding = layouts.stranding(host.name, &host.ports, self.wanted_count);
        let mut has_unexplained = false;
        let mut slow = Vec::new();
        for (port, source) in host.ports.iter().filter(|(port, _)| port.state.is_some()) {
            let (is_compute, (up_elsewhere, usual_rate)) =
                (kind(port) == self.compute, self.peers(port));
            let placed = |symptom: Symptom| {
                case.atlas.place(
                    symptom.seen(*source),
                    &case.atlas.end_of(host.name, port),
                    &port.name(),
                )
            };
            let own_rate = top_rate.filter(|_| {
                is_compute
                    && is_short(fast)
                    && (self.hosts.len() == 1
                        || self.wanted_rate.is_some()
                        || is_short(self.fast_everywhere(host, top_rate)))
            });
            let expected = own_rate
                .into_iter()
                .chain(usual_rate.filter(|&usual| {
                    !is_compute || self.wanted_rate.is_none_or(|wanted| usual <= wanted.0)
                }))
                .reduce(f64::max);
            if !is_up(port) {
                let is_used_elsewhere = 2 * up_elsewhere >= self.hosts.len();
                let is_spare_everywhere =
                    up_elsewhere == 0 && self.hosts.len() > 1 && !is_short(self.usually_up());
                let is_needed = is_compute
                    && (is_used_elsewhere
                        || stranding.as_ref().is_some_and(|names| names.contains(&&*port.device))
                        || is_short(up.clone().count()) && !is_spare_everywhere
                        || up_elsewhere > 0
                            && self.wanted_count.is_none()
                            && up.clone().count() < 4);
                if is_needed || is_used_elsewhere || port.state < Some(State::Disabled) {
                    notes.add(placed(down(port, is_compute, self.hosts.len())));
                } else {
                    has_unexplained |= is_compute && port.state == Some(State::Polling);
                }
            } else if let Some((rate, expected)) =
                port.rate.zip(expected).filter(|(rate, expected)| rate.0 < *expected)
            {
                slow.push(placed(self.slow(rate, Gbps(expected), is_compute)));
            }
        }
        let is_slow_throughout = slow.len() > 1 && slow.len() >= up.clone().count();
        for symptom in slow {
            notes.add(if is_slow_throughout {
                symptom.tied_to(format!("the rates of {}", host.name))
            } else {
                symptom
            });
        }
        self.count_adapters(host, notes);
        let has_surplus = self.wanted_count.map_or(may_be_storage(fast), |wanted| fast > wanted);
        if has_unexplained && has_surplus && stranding.is_none() {
            let why = "Some ports have no peer, and other ports like them may be for storage. Add \
                       nvidia-smi topo -m, which shows the ports that GPUs need.";
            notes.doubt(host.name, Check::Ports, why);
        }
        fast
    }

    fn doubt_without_order(&self, host: &'a Host, fast: usize, notes: &mut Notes) {
        let why = if self.wanted_count.is_some() && self.wanted_rate.is_some() {
            return;
        } else if self.hosts.len() == 1 {
            "No other host is like this one, so its ports cannot be judged."
        } else if 2 * fast <= host.of_kind(self.compute).count() && fast < 8 {
            "Half the ports are down or slower, on every host alike."
        } else {
            return;
        };
        let why = format!("{why} Give the NICs per node and their rate, or a design.");
        notes.doubt(host.name, Check::Ports, &why);
    }

    /// The compute ports that are up on most hosts.
    fn usually_up(&self) -> usize {
        let is_compute = |model: Option<&str>| model == self.compute.0;
        self.by_name
            .iter()
            .filter(|((_, model), (up, _))| is_compute(*model) && 2 * up >= self.hosts.len())
            .count()
    }

    /// How many of this host's compute ports reach this rate on the better hosts.
    fn fast_everywhere(&self, host: &'a Host, rate: Option<f64>) -> usize {
        host.of_kind(self.compute).filter(|port| self.peers(port).1 >= rate).count()
    }

    fn slow(&self, rate: Gbps, expected: Gbps, is_compute: bool) -> Symptom {
        if self.is_all_slow && is_compute && Some(expected) == self.wanted_rate {
            let what = format!("Host links run at {rate}, and were ordered at {expected}.");
            return Symptom::fault(Code::DesignRate, Check::Ports, what)
                .gathered(2)
                .tied_to(HOST_RATE.into())
                .acting_as(NETWORK);
        }
        let what = format!("Running at {rate}, where {expected} is expected.");
        Symptom::new(level(is_compute), Code::SlowLink, Check::Ports, what)
            .gathered(MANY)
            .acting_as(if is_compute { NETWORK } else { Role::Cause(&[]) })
    }

    fn count_adapters(&self, host: &'a Host, notes: &mut Notes) {
        let own = host.of_kind(self.compute).count();
        let is_odd = self.wanted_count.is_none() && self.usual_count == 7 && own == 7;
        let what = match self.wanted_count {
            Some(wanted) if own < wanted => format!(
                "{} found, of the {wanted} that were ordered.",
                show::counted(own as u64, "compute port")
            ),
            _ if own < self.usual_count => format!(
                "{} found, where other hosts have {}.",
                show::counted(own as u64, "compute port"),
                self.usual_count
            ),
            _ if is_odd => "7 compute ports found, which is one short of the usual 8.".into(),
            _ => return,
        };
        let is_in_other_mode = |(port, _): &&(Port, Source)| {
            let is_known_up = 2 * self.peers(port).0 > self.hosts.len();
            let is_compute_elsewhere = || {
                let others = self.hosts.iter().take(MOST_KINDS);
                others
                    .flat_map(|other| other.of_kind(self.compute))
                    .any(|own| own.device == port.device)
            };
            port.model.as_deref() == self.compute.0
                && kind(port) != self.compute
                && is_known_up
                && is_compute_elsewhere()
        };
        if let Some((port, source)) = host.ports.iter().find(is_in_other_mode) {
            let what = "It has another link layer than on other hosts.";
            let symptom = Symptom::fault(Code::PortDown, Check::Ports, what)
                .on(host.name, &port.name())
                .seen(*source)
                .mended_by("Set its LINK_TYPE with mlxconfig as on the others, and reboot.");
            return notes.add(symptom.gathered(MANY).acting_as(NETWORK));
        }
        let symptom = Symptom::new(level(!is_odd), Code::PortDown, Check::Ports, what)
            .on(host.name, "")
            .seen(host.ports[0].1);
        let action = "An adapter is not seen at all. Look for it in lspci and dmesg, then reseat \
                      or replace it.";
        notes.add(symptom.mended_by(action).gathered(MANY).acting_as(NETWORK));
    }
}

fn down(port: &Port, is_compute: bool, hosts: usize) -> Symptom {
    let (what, action) = match port.state {
        Some(State::Unconfigured) => UNCONFIGURED,
        Some(State::Inactive) => (
            "Down, although the link is physically up.",
            "This is not the cable. Check the subnet manager's virtualisation setting, and the \
             function's GUID and state.",
        ),
        Some(State::Disabled) => {
            ("Down: switched off, or without a module.", "Plug in its module, or enable the port.")
        }
        _ => ("Down: nothing answers at the other end.", Code::PortDown.action()),
    };
    let symptom =
        Symptom::new(level(is_compute), Code::PortDown, Check::Ports, what).mended_by(action);
    // One port down on many hosts is their switch, and not their cables.
    let symptom = match port.state {
        Some(State::Unconfigured) => symptom.gathered(2),
        _ => symptom.gathered_as(
            (hosts / 4).clamp(4, 32),
            format!("{what} It is {} on each, so suspect its switch.", port.name()),
        ),
    };
    if is_compute { symptom.acting_as(NETWORK) } else { symptom }
}

/// What to say of a link that no subnet manager has configured, and what to do.
pub const UNCONFIGURED: (&str, &str) = (
    "The link is up, but no subnet manager has made it active.",
    "Start a subnet manager, or read the log of the one that runs.",
);
