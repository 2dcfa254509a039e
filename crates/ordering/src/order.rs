//! A design with everything that is bought for it.

use fabricalc_cluster::bill::Bill;
use fabricalc_cluster::design::{Design, note_audit};
use fabricalc_cluster::sizing::Sizing;
use fabricalc_fabric::audit::audit;
use fabricalc_fabric::phases::{Phase, Phased};
use fabricalc_model::finding::Findings;
use fabricalc_model::units::{Dollars, Watts};

use crate::brief::{Brief, Unmet};
use crate::cabling::medium::Medium;
use crate::equipment::Network;
use crate::itemise;
use crate::site::{MOST_LINKS, Site};

#[derive(Clone, Debug)]
pub struct Order {
    /// Today's compute fabric, with the first of `bills`.
    pub sizing: Sizing,
    /// There is one if the brief has a floor or other networks.
    pub site: Option<Site>,
    /// For each phase, all that has been bought by its end.
    pub bills: Vec<Bills>,
}

/// For each network, the compute fabric's first.
#[derive(Clone, Debug, Default)]
pub struct Bills(pub Vec<(Network, Bill)>);

impl Order {
    pub fn new(design: Design, brief: &Brief, findings: &mut Findings) -> Result<Self, Unmet> {
        let has_site = brief.has_floor || brief.others.is_some();
        if has_site && design.links() > MOST_LINKS {
            return Err(Unmet::TooManyLinks(design.links()));
        }
        let mut sizing = Sizing::new(design, &brief.parts, findings);
        let (design, parts) = (&sizing.design, &brief.parts);
        let phases = 0..=design.spec().grow_to.len() as Phase;
        let mut bills = vec![Bills::default(); phases.len()];
        let phased = (phases.len() > 1).then(|| design.wire_all_phases());
        if let Some(phased) = &phased {
            note_audit(audit(&phased.graph, design.spec()), findings);
        }
        if !brief.has_floor {
            bills[0].0.push((Network::Compute, sizing.bill.clone()));
            for (bills, phase) in bills.iter_mut().zip(phases.clone()).skip(1) {
                let graph = phased.as_ref().expect("there are later phases").after(phase);
                bills.0.push((Network::Compute, parts.bill(&graph, &parts.count(&graph))));
            }
        }
        if !has_site {
            return Ok(Self { sizing, site: None, bills });
        }
        let phased = phased.unwrap_or_else(|| Phased::new(sizing.cluster.graph.clone(), |_| 0));
        let site = Site::new(design, phased, brief, findings)?;
        for (bills, phase) in bills.iter_mut().zip(phases) {
            for (wired, cabling) in site.cabled().skip(bills.0.len()) {
                bills.0.push((
                    wired.network,
                    itemise::bill(wired, cabling, &site.equipment, brief, phase),
                ));
            }
        }
        sizing.bill = bills[0].compute().clone();
        Ok(Self { sizing, site: Some(site), bills })
    }

    /// Whether a link of the compute fabric is a copper cable. Without a floor none is.
    pub fn copper_links(&self, brief: &Brief) -> Vec<bool> {
        let Some(site) = self.site.as_ref().filter(|_| brief.has_floor) else {
            return vec![false; self.sizing.cluster.graph.links.len()];
        };
        let cabling = &site.cablings[0];
        let is_copper = |cable: u32| {
            cabling.medium(&cabling.cables[cable as usize]).is_some_and(Medium::is_copper)
        };
        let today = site.networks[0].links_after(0);
        today.map(|(link, _)| cabling.of_link[link].is_some_and(is_copper)).collect()
    }

    /// What one phase adds.
    pub fn added_in(&self, phase: Phase) -> Bills {
        let now = &self.bills[usize::from(phase)];
        let Some(before) = phase.checked_sub(1).map(|earlier| &self.bills[usize::from(earlier)])
        else {
            return now.clone();
        };
        let pairs = now.0.iter().zip(&before.0);
        Bills(pairs.map(|((network, now), (_, before))| (*network, now.beyond(before))).collect())
    }
}

impl Bills {
    pub fn compute(&self) -> &Bill {
        &self.0[0].1
    }

    pub fn of(&self, network: Network) -> Option<&Bill> {
        self.0.iter().find(|(own, _)| *own == network).map(|(_, bill)| bill)
    }

    pub fn cost(&self) -> Dollars {
        self.0.iter().map(|(_, bill)| bill.cost()).sum()
    }

    pub fn power(&self) -> Watts {
        self.0.iter().map(|(_, bill)| bill.power()).sum()
    }

    pub fn max_power(&self) -> Watts {
        self.0.iter().map(|(_, bill)| bill.max_power()).sum()
    }
}
