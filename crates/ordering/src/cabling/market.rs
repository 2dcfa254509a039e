//! The cheapest parts that fit a clump of cages and reach.

use fabricalc_catalogue::media::{COPPER_LENGTHS_M, FIBRE_LENGTHS_M};
use fabricalc_catalogue::part::{Form, Kind, Part};
use fabricalc_model::round::at_most;

use super::cages::{Clump, MOST_SOCKETS, Socket};
use crate::networks::wired::Wired;
use crate::prices::list::PriceList;

/// Each kind of module, with its fibre.
const OPTICS: [(Kind, Kind); 3] = [
    (Kind::MultimodeModule, Kind::MultimodeFibre),
    (Kind::SingleModeModule, Kind::SingleModeFibre),
    (Kind::DuplexModule, Kind::DuplexFibre),
];

/// What a module that is not listed is taken to reach, as most single-mode ones do.
const UNLISTED_REACH_M: f64 = 500.0;

/// Parts are known by their places in the [`Market`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    /// One cable with its own plugs.
    Whole {
        part: u16,
        length_m: f32,
    },
    /// A module for each socket, and a fibre for each link.
    Optics {
        modules: [u16; MOST_SOCKETS],
        fibre: u16,
    },
    OutOfReach,
}

pub struct Market<'a> {
    /// A module that is not listed has no name.
    pub parts: Vec<Part>,
    sockets: &'a [Socket],
    /// For each socket, the cables that fit it and the modules of each of [`OPTICS`]. Like `fibres`,
    /// each list has the cheapest first.
    cables: Vec<Vec<u16>>,
    modules: Vec<[Vec<u16>; 3]>,
    fibres: [Vec<u16>; 3],
}

impl<'a> Market<'a> {
    pub fn new(prices: &PriceList, wired: &Wired, sockets: &'a [Socket]) -> Self {
        let is_usable = |part: &&Part| !(wired.is_infiniband && part.kind == Kind::RetimedCopper);
        let mut parts: Vec<Part> = prices.stocked().filter(is_usable).cloned().collect();
        for socket in sockets {
            let suits = |part: &Part| {
                matches!(part.kind, Kind::SingleModeModule | Kind::TwistedPair)
                    && fits(part, socket)
            };
            if !prices.entries.iter().any(|entry| suits(&entry.part)) {
                parts.push(unlisted_module(socket, wired));
            }
        }
        parts.sort_by(|a, b| a.price.0.total_cmp(&b.price.0));
        let all = |is_wanted: &dyn Fn(&Part) -> bool| -> Vec<u16> {
            (0..).zip(&parts).filter(|(_, part)| is_wanted(part)).map(|(place, _)| place).collect()
        };
        let cables = |socket: &Socket| {
            all(&|part| {
                part.kind.is_whole_cable() && (part.ports, part.rate) == (socket.links, socket.rate)
            })
        };
        let modules = |socket: &Socket| {
            OPTICS.map(|(kind, _)| all(&|part| part.kind == kind && fits(part, socket)))
        };
        Self {
            sockets,
            cables: sockets.iter().map(cables).collect(),
            modules: sockets.iter().map(modules).collect(),
            fibres: OPTICS.map(|(_, kind)| all(&|part| part.kind == kind)),
            parts,
        }
    }

    pub fn choose(&self, clump: &Clump) -> Choice {
        let optics = (0..OPTICS.len()).filter_map(|optic| self.optics(optic, clump));
        let cheapest =
            self.whole(clump).into_iter().chain(optics).min_by(|a, b| a.1.total_cmp(&b.1));
        cheapest.map_or(Choice::OutOfReach, |(choice, _)| choice)
    }

    fn used_sockets(&self, clump: &Clump) -> impl Iterator<Item = (usize, &Socket, u32)> {
        let counted = self.sockets.iter().zip(clump.cages).enumerate();
        counted
            .filter(|(_, (_, count))| *count > 0)
            .map(|(place, (socket, count))| (place, socket, count))
    }

    /// A straight cable joins two like cages. A splitter joins one of a switch to hosts' single ones.
    fn whole(&self, clump: &Clump) -> Option<(Choice, f64)> {
        let of =
            |is_hosts: bool| self.used_sockets(clump).filter(move |own| own.1.is_hosts == is_hosts);
        let (place, upper, _) = of(false).next()?;
        let lower = of(true).next().map_or(upper, |(_, socket, _)| socket);
        let [on_switches, on_hosts] =
            [false, true].map(|own| of(own).map(|own| own.2).sum::<u32>());
        let is_alike = |own: &Socket| (own.links, own.rate) == (upper.links, upper.rate);
        let is_straight =
            on_switches + on_hosts == 2 && self.used_sockets(clump).all(|own| is_alike(own.1));
        let is_split = on_switches == 1
            && upper.links > 1
            && of(true).all(|(_, own, _)| (own.links, own.rate) == (1, upper.rate));
        let offer = |&place: &u16| {
            let part = &self.parts[usize::from(place)];
            let is_right = if part.form == Form::Splitter {
                is_split
            } else {
                is_straight && fits(part, lower)
            };
            let length_m = stocked(part.kind, clump.longest_m).filter(|_| is_right)?;
            let price = part.price + part.price_per_m * length_m;
            (length_m <= part.reach_m)
                .then_some((Choice::Whole { part: place, length_m: length_m as f32 }, price.0))
        };
        self.cables[place].iter().filter_map(offer).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn optics(&self, optic: usize, clump: &Clump) -> Option<(Choice, f64)> {
        let part = |place: u16| &self.parts[usize::from(place)];
        let length_m = stocked(OPTICS[optic].1, clump.longest_m)?;
        let (mut modules, mut price) = ([0; MOST_SOCKETS], 0.0);
        for (socket, _, count) in self.used_sockets(clump) {
            let mut fitting = self.modules[socket][optic].iter().copied();
            modules[socket] = fitting.find(|&module| part(module).reach_m >= length_m)?;
            price += part(modules[socket]).price.0 * f64::from(count);
        }
        let priced = |&fibre: &u16| {
            let own = part(fibre);
            let all =
                own.price * f64::from(clump.fibres) + own.price_per_m * f64::from(clump.total_m);
            (Choice::Optics { modules, fibre }, price + all.0)
        };
        self.fibres[optic].iter().map(priced).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// The shortest length that is sold and is long enough.
pub fn stocked(kind: Kind, needed_m: f32) -> Option<f64> {
    let has_plugs = matches!(kind, Kind::PassiveCopper | Kind::ActiveCopper | Kind::RetimedCopper);
    let lengths = if has_plugs { COPPER_LENGTHS_M } else { FIBRE_LENGTHS_M };
    lengths.iter().copied().find(|&length| at_most(needed_m.into(), length))
}

fn fits(part: &Part, socket: &Socket) -> bool {
    let form = if socket.is_hosts { Form::FlatTop } else { Form::Finned };
    part.fits(form, socket.links, socket.rate)
}

/// With the figures that the inputs give any transceiver.
fn unlisted_module(socket: &Socket, Wired { parts, .. }: &Wired) -> Part {
    let (figures, form) = match socket.is_hosts {
        true => (&parts.node_transceiver, Form::FlatTop),
        false => (&parts.switch_transceiver, Form::Finned),
    };
    Part {
        form,
        reach_m: UNLISTED_REACH_M,
        typical: figures.typical,
        most: figures.most,
        price: figures.price,
        ..Part::new("", Kind::SingleModeModule, socket.links, socket.rate.0)
    }
}
