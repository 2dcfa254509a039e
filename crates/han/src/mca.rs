//! The MCA parameters that bear on a look-up, and Open MPI's defaults for them.

use fabricalc_model::choice::Choice;
use fabricalc_model::show::quoted;

use crate::names::{self, Algorithm, Collective, Component, Level, Version};

/// The lowest priority that was seen to bring `adapt` or `sm` into a communicator.
const WORKING_PRIORITY: i32 = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Mca {
    pub version: Version,
    /// Taken to be on unless it is given: the file is not opened otherwise.
    pub uses_file: bool,
    pub han_priority: i32,
    pub tuned_priority: i32,
    adapt_priority: i32,
    sm_priority: i32,
    collectives: [Settings; Collective::COUNT],
    /// The `coll_` parameters that were given.
    pub given: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub value: String,
    /// Whether it plays a part in a look-up.
    pub is_used: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Settings {
    modules: [Component; 3],
    algorithm: Algorithm,
    is_simple: bool,
}

impl Mca {
    pub fn new(version: Version) -> Self {
        let is_old = version == Version::V4_1;
        let modules = [
            Component::Tuned,
            if is_old { Component::Basic } else { Component::Tuned },
            Component::Han,
        ];
        let mut collectives =
            [Settings { modules, algorithm: Algorithm::Default, is_simple: false };
                Collective::COUNT];
        collectives[Collective::BARRIER.id()].modules[Level::Inter as usize] = Component::Tuned;
        collectives[Collective::GATHER.id()].is_simple = !is_old;
        Self {
            version,
            uses_file: true,
            han_priority: if is_old { 0 } else { 35 },
            tuned_priority: 30,
            adapt_priority: 0,
            sm_priority: 0,
            collectives,
            given: Vec::new(),
        }
    }

    /// Takes the `coll_` parameters from `NAME=VALUE` pairs, an `mpirun` line or `OMPI_MCA_`
    /// variables.
    pub fn apply(&mut self, text: &str) -> Result<(), String> {
        let mut words =
            text.split([' ', '\t', '\n', '=', ',', ';', '"', '\'']).filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            let name = word.strip_prefix("OMPI_MCA_").unwrap_or(word);
            if name.starts_with("coll_") {
                let value = words.next().unwrap_or_default();
                let refusal =
                    |wanted| format!("{} takes {wanted}, not {}", quoted(name), quoted(value));
                let is_used = self.set(name, value).map_err(refusal)?;
                self.given.push(Parameter {
                    name: name.to_owned(),
                    value: value.to_owned(),
                    is_used,
                });
            }
        }
        if self.given.is_empty() {
            return Err(format!(
                "{} sets no parameter such as coll_han_priority=100",
                quoted(text)
            ));
        }
        Ok(())
    }

    /// Says whether the parameter plays a part here, or else what it takes.
    fn set(&mut self, name: &str, value: &str) -> Result<bool, &'static str> {
        let number = || value.parse::<i64>().map(|number| number as i32).or(Err("a whole number"));
        let flag = || match value {
            "true" | "t" | "yes" | "y" | "enabled" => Ok(true),
            "false" | "f" | "no" | "n" | "disabled" => Ok(false),
            _ => number().map(|number| number != 0).or(Err("0 or 1")),
        };
        match name {
            "coll_han_priority" => self.han_priority = number()?,
            "coll_tuned_priority" => self.tuned_priority = number()?,
            "coll_adapt_priority" => self.adapt_priority = number()?,
            "coll_sm_priority" => self.sm_priority = number()?,
            "coll_han_use_dynamic_file_rules" => self.uses_file = flag()?,
            _ => {
                for &collective in &Collective::HANDLED {
                    let (own, settings) =
                        (collective.name(), &mut self.collectives[collective.id()]);
                    if let Some(&level) =
                        Level::BY_ID.iter().find(|&&level| name == module_name(collective, level))
                    {
                        let id = names::id(value.as_bytes(), Component::ALL.len())
                            .filter(|_| !value.is_empty());
                        let id =
                            id.ok_or("a component's id (1 basic, 3 tuned, 4 sm, 5 adapt, 6 han)")?;
                        settings.modules[level as usize] = Component::ALL[id];
                    } else if name.strip_prefix("coll_han_use_simple_") == Some(own) {
                        settings.is_simple = flag()?;
                    } else if self.version == Version::V5_0
                        && name == format!("coll_han_use_{own}_algorithm")
                    {
                        let algorithm =
                            collective.algorithm(value.as_bytes()).filter(|_| !value.is_empty());
                        settings.algorithm =
                            algorithm.ok_or("one of that collective's algorithms")?;
                    } else {
                        continue;
                    }
                    return Ok(true);
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether HAN is called at all.
    pub fn han_leads(&self) -> bool {
        self.han_priority > self.tuned_priority
    }

    /// What serves a call that no rule covers.
    pub fn module(&self, collective: Collective, level: Level) -> Component {
        self.collectives[collective.id()].modules[level as usize]
    }

    /// The algorithm that is selected where the file asks for `asked`.
    pub fn algorithm(&self, collective: Collective, asked: Algorithm) -> Algorithm {
        match self.collectives[collective.id()].algorithm {
            Algorithm::Default => asked,
            forced => forced,
        }
    }

    /// The same, with `default` replaced by what it stands for.
    pub fn running(&self, collective: Collective, asked: Algorithm) -> Algorithm {
        let is_simple =
            self.collectives[collective.id()].is_simple || collective == Collective::BARRIER;
        match self.algorithm(collective, asked) {
            Algorithm::Default if is_simple => Algorithm::Simple,
            Algorithm::Default => Algorithm::Intra,
            chosen => chosen,
        }
    }

    /// Why a component that was chosen cannot serve the call, if it cannot. The text follows its
    /// name.
    pub fn obstacle(
        &self,
        component: Component,
        collective: Collective,
        level: Level,
    ) -> Option<&'static str> {
        let is_rooted = matches!(collective, Collective::BCAST | Collective::REDUCE);
        let is_in_sm =
            is_rooted || matches!(collective, Collective::ALLREDUCE | Collective::BARRIER);
        match component {
            Component::Alone | Component::Libnbc => Some("never serves these calls"),
            Component::Han if level != Level::Global => Some("works only at the global level"),
            Component::Sm if level != Level::Intra => Some("works only at intra_node"),
            Component::Sm if !is_in_sm => Some("lacks this collective"),
            Component::Adapt if !is_rooted => Some("lacks this collective"),
            Component::Sm if self.sm_priority < WORKING_PRIORITY => {
                Some("needs coll_sm_priority raised, say to 20")
            }
            Component::Adapt if self.adapt_priority < WORKING_PRIORITY => {
                Some("needs coll_adapt_priority raised, say to 20")
            }
            _ => None,
        }
    }
}

/// The parameter that decides where no rule does.
pub fn module_name(collective: Collective, level: Level) -> String {
    format!("coll_han_{}_dynamic_{}_module", collective.name(), level.name())
}
