//! Making a listing of InfiniBand links that are told of a line at a time, from one end or both.

use std::collections::HashMap;

use fabricalc_model::show;
use fabricalc_model::units::Gbps;

use super::capture::{Format, MOST_DEVICES, MOST_PORTS};
use super::listing::{Cable, Listed, Listing, Unit};
use crate::problem::Problem;

/// One end of a link, as a line has it.
#[derive(Clone, Default)]
pub struct Sighted<'a> {
    pub guid: Option<String>,
    pub lid: Option<String>,
    pub description: &'a str,
    /// From 1.
    pub port: u16,
    /// `None` where the line does not say.
    pub is_switch: Option<bool>,
}

#[derive(Default)]
pub struct Sightings {
    units: Vec<Unit>,
    /// By GUID, by LID, and failing both by description.
    places: HashMap<String, usize>,
    /// For each unit, whether a line said what kind it is.
    is_known: Vec<bool>,
    cables: Vec<Cable>,
    cable_at: HashMap<(usize, u16), usize>,
}

impl Sightings {
    /// A port of a device whose ports the file lists, and its link if it has one.
    pub fn add(
        &mut self,
        line: usize,
        near: &Sighted,
        far: Option<&Sighted>,
        rate: Option<Gbps>,
    ) -> Result<(), Problem> {
        let own = self.unit(line, near)?;
        self.units[own].has_record = true;
        let Some(far) = far else { return Ok(()) };
        let ends = [(own, near.port - 1), (self.unit(line, far)?, far.port - 1)];
        match ends.map(|end| self.cable_at.get(&end).copied()) {
            [None, None] => {
                self.cable_at.extend(ends.map(|end| (end, self.cables.len())));
                self.cables.push(Cable::new(
                    ends.map(|end| end.0),
                    ends.map(|end| end.1),
                    rate,
                    line,
                ));
            }
            [Some(here), Some(there)] if here == there => {
                let known = &mut self.cables[here].rate;
                *known = known.filter(|&known| rate.is_none_or(|rate| known <= rate)).or(rate);
            }
            [Some(other), _] | [_, Some(other)] => {
                let (name, other) = (show::quoted(near.description), self.cables[other].line);
                let why = format!(
                    "port {} of {name} contradicts line {other}; give each capture as a file of \
                     its own",
                    near.port
                );
                return Err(Problem::at(line, why));
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.cables.is_empty()
    }

    pub fn finish(mut self, format: Format) -> Listing {
        for (unit, _) in
            self.units.iter_mut().zip(&self.is_known).filter(|(_, is_known)| !**is_known)
        {
            if unit.listed == Listed::Adapter && (unit.ports > 2 || is_a_switchs(&unit.label)) {
                unit.listed = Listed::Switch;
            }
        }
        self.join_adapters();
        let is_switch = |unit: usize| self.units[unit].listed == Listed::Switch;
        self.cables.retain(|cable| cable.units.into_iter().any(is_switch));
        Listing::new(format, self.units, self.cables)
    }

    fn unit(&mut self, line: usize, seen: &Sighted) -> Result<usize, Problem> {
        if !(1..=MOST_PORTS).contains(&usize::from(seen.port)) || self.units.len() == MOST_DEVICES {
            let why = format!(
                "port {} is outside the limits of 2,048 ports a device and 500,000 devices",
                seen.port
            );
            return Err(Problem::at(line, why));
        }
        let described = seen.lid.is_none().then(|| seen.description.to_owned());
        let known = |key: &Option<String>| self.places.get(key.as_ref()?).copied();
        // Separate subnets use the same LIDs, and many devices the same description.
        let is_this = |&place: &usize| seen.guid.is_none() || self.units[place].guid().is_none();
        let place = known(&seen.guid)
            .or(known(&seen.lid).or(known(&described)).filter(is_this))
            .unwrap_or(self.units.len());
        if place == self.units.len() {
            self.units.push(Unit {
                has_record: false,
                ..Unit::new(Listed::Adapter, 0, line, seen.description)
            });
            self.is_known.push(false);
        }
        for key in [&seen.guid, &seen.lid, &described].into_iter().flatten() {
            self.places.insert(key.clone(), place);
        }
        let unit = &mut self.units[place];
        unit.add_id(seen.guid.clone());
        unit.add_id(seen.lid.clone());
        unit.ports = unit.ports.max(seen.port.into());
        if seen.is_switch == Some(true) {
            unit.listed = Listed::Switch;
        }
        self.is_known[place] |= seen.is_switch.is_some();
        Ok(place)
    }

    /// Each port of an adapter has a GUID and a LID of its own, and they share its description.
    fn join_adapters(&mut self) {
        let mut by_label = HashMap::<&str, Vec<usize>>::new();
        for (place, unit) in
            self.units.iter().enumerate().filter(|(_, unit)| unit.listed == Listed::Adapter)
        {
            by_label.entry(&unit.label).or_default().push(place);
        }
        let is_pair = |units: &Vec<usize>| {
            units.len() == 2 && self.units[units[0]].ports != self.units[units[1]].ports
        };
        let pairs: Vec<Vec<usize>> = by_label.into_values().filter(is_pair).collect();
        let mut moved_to: Vec<usize> = (0..self.units.len()).collect();
        for pair in pairs {
            let second = self.units[pair[1]].clone();
            let first = &mut self.units[pair[0]];
            first.ports = first.ports.max(second.ports);
            first.ids.extend(second.ids);
            // It is left with no cable and no name.
            self.units[pair[1]] = Unit::new(Listed::Router, 0, second.line, "");
            moved_to[pair[1]] = pair[0];
        }
        for cable in &mut self.cables {
            cable.units = cable.units.map(|unit| moved_to[unit]);
        }
    }
}

fn is_a_switchs(description: &str) -> bool {
    let description = description.to_ascii_lowercase();
    ["mf0;", "switch", "quantum", "infiniscale", "spine", "leaf"]
        .iter()
        .any(|word| description.contains(word))
}
