//! HAN's look-up: at each step the last match in file order wins, and a miss goes straight to the
//! MCA parameter.

use crate::mca::Mca;
use crate::names::{Algorithm, Collective, Component, Level, Version};
use crate::rules::{Block, Configuration, LevelBlock, Rule};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub collective: Collective,
    pub level: Level,
    pub comm_size: u32,
    pub bytes: u64,
}

/// How far the look-up got, and what it chose.
#[derive(Clone, Copy, Debug)]
pub struct Decision<'a> {
    pub block: Option<&'a Block>,
    pub level: Option<&'a LevelBlock>,
    pub configuration: Option<&'a Configuration>,
    /// `None` where the MCA parameter decided.
    pub rule: Option<&'a Rule>,
    pub component: Component,
    /// What the rule asks for, before any MCA parameter.
    pub asked: Algorithm,
}

pub fn resolve<'a>(blocks: &'a [Block], mca: &Mca, call: Call) -> Decision<'a> {
    let bytes = if call.collective == Collective::BARRIER { 0 } else { call.bytes };
    let block = blocks.iter().rfind(|block| mca.uses_file && block.collective == call.collective);
    let level =
        block.and_then(|block| block.levels.iter().rfind(|level| level.level == call.level));
    let fits =
        |configuration: &&Configuration| i64::from(configuration.size) <= call.comm_size.into();
    let configuration = level.and_then(|level| level.configurations.iter().rfind(fits));
    let rule = configuration
        .and_then(|configuration| configuration.rules.iter().rfind(|rule| rule.bytes <= bytes));
    let component = rule.map_or(mca.module(call.collective, call.level), |rule| rule.component);
    let asked = rule.map_or(Algorithm::Default, |rule| rule.algorithm);
    Decision { block, level, configuration, rule, component, asked }
}

/// The rules for a collective and a level that some call reaches, last first, and whether some call
/// reaches none.
pub fn reachable<'a>(
    blocks: &'a [Block],
    mca: &Mca,
    collective: Collective,
    level: Level,
) -> (Vec<(&'a Configuration, &'a Rule)>, bool) {
    let found = resolve(blocks, mca, Call { collective, level, comm_size: 1, bytes: 0 }).level;
    let configurations = found.map_or(&[][..], |level| &level.configurations);
    let (mut reached, mut misses, mut least_size) =
        (Vec::new(), configurations.is_empty(), i64::MAX);
    for configuration in configurations.iter().rev() {
        let size = i64::from(configuration.size.max(1));
        if size >= least_size {
            continue;
        }
        least_size = size;
        let mut least_bytes = (collective == Collective::BARRIER).then_some(1);
        for rule in configuration.rules.iter().rev() {
            if least_bytes.is_none_or(|least| rule.bytes < least) {
                least_bytes = Some(rule.bytes);
                reached.push((configuration, rule));
            }
        }
        misses |= least_bytes != Some(0);
    }
    (reached, misses)
}

/// The calls whose steps 5.0 looks up at a lower level, and whether they do so under `simple`
/// alone.
fn callers(step: Collective, level: Level) -> &'static [(Collective, bool)] {
    use Collective as C;
    match (step, level) {
        (C::REDUCE, Level::Intra) | (C::ALLREDUCE, Level::Inter) => &[(C::ALLREDUCE, true)],
        (C::BCAST, Level::Intra) => {
            &[(C::ALLGATHER, false), (C::BCAST, true), (C::ALLREDUCE, true)]
        }
        (C::BCAST, Level::Inter) => &[(C::BCAST, true)],
        (C::GATHER, Level::Intra) => &[(C::ALLGATHER, false), (C::GATHER, true)],
        (C::GATHER, Level::Inter) => &[(C::GATHER, true)],
        (C::ALLGATHER, Level::Inter) => &[(C::ALLGATHER, false)],
        (C::SCATTER, _) => &[(C::SCATTER, true)],
        (C::BARRIER, _) => &[(C::BARRIER, false)],
        _ => &[],
    }
}

/// Why HAN never looks this collective up at this level, if it does not.
pub fn never_consulted(
    blocks: &[Block],
    mca: &Mca,
    collective: Collective,
    level: Level,
) -> Option<String> {
    if level == Level::Global {
        return None;
    }
    if mca.version == Version::V4_1 {
        return Some("Open MPI 4.1 looks only at the global level".into());
    }
    let reaches = |&(caller, needs_simple): &(Collective, bool)| {
        let descends = |component, asked| {
            component == Component::Han
                && (!needs_simple || mca.running(caller, asked) == Algorithm::Simple)
        };
        let (rules, misses) = reachable(blocks, mca, caller, Level::Global);
        misses && descends(mca.module(caller, Level::Global), Algorithm::Default)
            || rules.iter().any(|(_, rule)| descends(rule.component, rule.algorithm))
    };
    match callers(collective, level) {
        [] => Some("none of HAN's algorithms has such a step".into()),
        callers if callers.iter().any(reaches) => None,
        [.., (caller, needs_simple)] => {
            let choice = if *needs_simple { "han @simple" } else { "han" };
            Some(format!("{} must first choose {choice} at the global level", caller.name()))
        }
    }
}
