//! A rules file, the parameters that it runs under and a call to look up in it.

use fabricalc_han::lint::lint;
use fabricalc_han::mca::Mca;
use fabricalc_han::names::{Algorithm, Collective, Component, Level, Version};
use fabricalc_han::notes::Notes;
use fabricalc_han::read::{Fate, Reading, read};
use fabricalc_han::resolve::{Call, Decision, never_consulted, resolve};
use fabricalc_han::write;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Basis;
use fabricalc_model::allreduce::Setup;
use fabricalc_model::show;

use super::input::Input;

pub struct Case {
    /// `None` where the generated file is the one read.
    pub given: Option<Vec<u8>>,
    pub setup: Setup,
    /// The file for `setup`.
    pub generated: String,
    pub reading: Reading,
    pub mca: Mca,
    pub notes: Notes,
    pub call: Call,
}

impl Case {
    pub fn new(input: &Input, given: Option<Vec<u8>>) -> Result<Self, Refusal> {
        let mut mca = Mca::new(input.openmpi);
        if given.is_none() && input.openmpi == Version::V4_1 {
            mca.han_priority = write::LEADING_PRIORITY;
        }
        if let Some(text) = &input.mca {
            mca.apply(text).map_err(|why| Refusal::of("mca", why))?;
        }
        let setup = input.setup();
        let generated = write::generate(&setup, input.openmpi);
        // The bytes as they are: Open MPI decodes nothing.
        let reading = read(given.as_deref().unwrap_or(generated.as_bytes()), input.openmpi);

        let mut listed = reading.blocks.iter().map(|block| block.collective);
        let first = listed.find(|collective| collective.is_handled());
        let collective = input.collective.or(first).unwrap_or(Collective::ALLREDUCE);
        let comm_size = input.comm_size.unwrap_or(match input.level {
            Level::Global => input.nodes * input.gpus_per_node,
            Level::Inter => input.nodes,
            Level::Intra => input.gpus_per_node,
        });
        let bytes = if collective == Collective::BARRIER { 0 } else { input.bytes };
        let call = Call { collective, level: input.level, comm_size, bytes };
        let notes = lint(&reading, &mca);
        Ok(Self { given, setup, generated, reading, mca, notes, call })
    }

    pub fn decide(&self, call: Call) -> Decision<'_> {
        resolve(&self.reading.blocks, &self.mca, call)
    }

    /// Listed among the findings or not.
    pub fn lints(&self) -> u32 {
        self.notes.listed.len() as u32 + self.notes.unlisted
    }

    /// Why no real job makes the look-up, whatever the priorities.
    pub fn why_not_looked_up(&self) -> Option<String> {
        let Call { collective, level, bytes, .. } = self.call;
        if self.setup.nodes == 1 {
            Some("HAN plays no part on a single node".into())
        } else if bytes == 0 && collective != Collective::BARRIER {
            Some("an empty call returns first".into())
        } else {
            never_consulted(&self.reading.blocks, &self.mca, collective, level)
        }
    }

    /// Whether a real job makes the look-up.
    pub fn is_consulted(&self) -> bool {
        let dies_first = self.mca.uses_file && self.reading.fate == Fate::Crashes;
        self.why_not_looked_up().is_none() && self.mca.han_leads() && !dies_first
    }

    pub fn can_be_served_by(&self, component: Component) -> bool {
        self.mca.obstacle(component, self.call.collective, self.call.level).is_none()
    }

    /// What a decision rests on: a given file, or the model that generated one.
    pub fn decision_basis(&self) -> Basis {
        if self.given.is_some() { Basis::Read } else { Basis::Modelled }
    }

    /// What the file's fate and its lints rest on.
    pub fn file_basis(&self) -> Basis {
        if self.given.is_some() { Basis::Read } else { Basis::Exact }
    }

    /// The component, with the algorithm that is selected for it.
    pub fn choice(&self, decision: &Decision) -> String {
        spelled(decision.component, self.mca.algorithm(self.call.collective, decision.asked))
    }
}

/// As a rules file would have it.
pub fn spelled(component: Component, algorithm: Algorithm) -> String {
    match component {
        Component::Han if algorithm != Algorithm::Default => format!("han @{}", algorithm.name()),
        _ => component.name().into(),
    }
}

/// The line or the parameter that decided.
pub fn origin(decision: &Decision) -> String {
    match decision.rule {
        Some(rule) => format!("line {}", rule.line),
        None => "its MCA parameter".into(),
    }
}

/// Never rounded: one byte can decide.
pub fn size(bytes: u64) -> String {
    let short = show::bytes(bytes as f64);
    if short.ends_with("iB") && bytes.is_multiple_of(1024) {
        short
    } else {
        show::count(bytes) + " B"
    }
}
