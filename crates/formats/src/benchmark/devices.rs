//! The list of ranks at the head of a run, which says how many nodes there are and what GPU they
//! have.

use fabricalc_catalogue::gpus;

use super::run::{Clue, MOST_RANKS, Run};

#[derive(Clone, Default)]
pub struct Devices<'a> {
    hosts: Vec<&'a str>,
    ranks: u32,
    /// Rank 0's host and place in it.
    first: Option<(&'a str, &'a str, &'a str)>,
    /// Two ranks have the same host and place, as when hosts' names were masked.
    is_masked: bool,
}

impl<'a> Devices<'a> {
    pub fn add(
        &mut self,
        rank: u32,
        place: (&'a str, &'a str, &'a str),
        name: &[&str],
        run: &mut Run,
    ) {
        match (rank, self.first) {
            (MOST_RANKS.., _) => return,
            (0, Some(_)) => run.note(Clue::WithoutMpi),
            (0, None) => self.first = Some(place),
            _ => self.is_masked |= self.first == Some(place),
        }
        self.hosts.push(place.0);
        self.ranks = self.ranks.max(rank + 1);
        let whole = name.join(" ");
        run.gpu = run.gpu.or_else(|| gpus::within(&whole));
        if gpus::is_card(&whole) {
            run.note(Clue::PcieCard);
        }
        if run.gpu.is_none() && name.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()))
        {
            run.note(Clue::OtherGpu);
        }
    }

    pub fn ranks(&self) -> u32 {
        self.ranks
    }

    /// `implied` is the range of rank counts that the table allows. It exposes a list that was cut
    /// short. Returns the hosts.
    pub fn settle(mut self, implied: Option<(f64, f64)>, run: &mut Run) -> Vec<String> {
        let is_whole = self.hosts.len() == self.ranks as usize && !self.is_masked;
        self.hosts.sort_unstable();
        self.hosts.dedup();
        self.hosts.retain(|host| !host.is_empty());
        let fits =
            |ranks: u32| implied.is_none_or(|(least, most)| (least..=most).contains(&ranks.into()));
        if self.ranks > 0 && fits(self.ranks) {
            run.ranks = Some(self.ranks);
            if is_whole && !self.hosts.is_empty() {
                run.nodes = Some(self.hosts.len() as u32);
            }
        } else if let Some((least, _)) = implied.filter(|(least, most)| least == most) {
            run.ranks = run.ranks.or(Some(least as u32));
        }
        self.hosts.into_iter().map(str::to_owned).collect()
    }
}
