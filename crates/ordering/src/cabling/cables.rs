//! The cables and modules of one network.

use fabricalc_catalogue::part::Part;
use fabricalc_fabric::phases::Phase;

use super::cages::Cages;
use super::market::{Choice, Market, stocked};
use super::medium::Medium;
use crate::equipment::Id;
use crate::networks::wired::Wired;
use crate::prices::list::PriceList;

#[derive(Clone, Debug)]
pub struct Cabling {
    /// What cables and modules refer to. One that is not listed has no name.
    pub parts: Vec<Part>,
    pub cables: Vec<Cable>,
    /// For each link, its place in `cables`, unless it stays on a chip.
    pub of_link: Vec<Option<u32>>,
    pub modules: Vec<Module>,
}

#[derive(Clone, Copy, Debug)]
pub struct Cable {
    /// `None` if nothing reaches.
    pub part: Option<u16>,
    /// As stocked, or else as needed.
    pub length_m: f32,
    /// The first that it carries.
    pub link: u32,
    /// A link that takes several ports needs a fibre for each.
    pub pieces: u16,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug)]
pub struct Module {
    pub part: u16,
    pub is_in_host: bool,
    pub phase: Phase,
}

impl Cabling {
    /// `length_m` says how long a cable between two items must be.
    pub fn new(wired: &Wired, prices: &PriceList, length_m: &dyn Fn(Id, Id) -> f64) -> Self {
        let (graph, cages) = (wired.graph(), Cages::new(wired));
        let needed = |ends: [Id; 2]| length_m(ends[0], ends[1]) as f32;
        let lengths: Vec<f32> = graph.links.iter().map(|link| needed(wired.ends(link))).collect();
        let (clumps, clump_of_link) = cages.clumps(&lengths);
        let market = Market::new(prices, wired, &cages.sockets);
        let choices: Vec<Choice> = clumps.iter().map(|clump| market.choose(clump)).collect();

        let (mut cables, mut of_link) = (Vec::<Cable>::new(), Vec::with_capacity(lengths.len()));
        let mut whole_cables: Vec<Option<u32>> = vec![None; clumps.len()];
        let mut in_cages: Vec<Option<Module>> = vec![None; cages.count];
        for (place, link) in graph.links.iter().enumerate() {
            if !wired.parts.is_cabled(graph.class(place)) {
                of_link.push(None);
                continue;
            }
            let (clump, phase) = (clump_of_link[place] as usize, wired.phased.of_link(link));
            let mut cable = Cable {
                part: None,
                length_m: lengths[place].ceil(),
                link: place as u32,
                pieces: 1,
                phase,
            };
            match choices[clump] {
                Choice::Whole { part, length_m } => {
                    if let Some(shared) = whole_cables[clump] {
                        cables[shared as usize].phase = phase.min(cables[shared as usize].phase);
                        of_link.push(Some(shared));
                        continue;
                    }
                    whole_cables[clump] = Some(cables.len() as u32);
                    (cable.part, cable.length_m) = (Some(part), length_m);
                }
                Choice::Optics { modules, fibre } => {
                    let length_m = stocked(market.parts[usize::from(fibre)].kind, lengths[place]);
                    cable.length_m = length_m.expect("the clump's longest is stocked") as f32;
                    (cable.part, cable.pieces) = (Some(fibre), graph.type_of(link).width);
                    for (cage, socket) in cages.of(link).flatten() {
                        let is_in_host = cages.sockets[socket].is_hosts;
                        let module = in_cages[cage].get_or_insert(Module {
                            part: modules[socket],
                            is_in_host,
                            phase,
                        });
                        module.phase = phase.min(module.phase);
                    }
                }
                Choice::OutOfReach => {}
            }
            of_link.push(Some(cables.len() as u32));
            cables.push(cable);
        }
        Self {
            parts: market.parts,
            cables,
            of_link,
            modules: in_cages.into_iter().flatten().collect(),
        }
    }

    pub fn part_of(&self, cable: &Cable) -> Option<&Part> {
        Some(&self.parts[usize::from(cable.part?)])
    }

    pub fn medium(&self, cable: &Cable) -> Option<Medium> {
        Medium::of(self.part_of(cable)?.kind)
    }

    pub fn after(&self, phase: Phase) -> impl Iterator<Item = &Cable> {
        self.cables.iter().filter(move |cable| cable.phase <= phase)
    }
}
