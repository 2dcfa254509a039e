//! What a file that loads does not do, though it seems to.

use crate::mca::{Mca, module_name};
use crate::names::{Collective, Component, Level, Version};
use crate::notes::{Lint, Notes};
use crate::read::Reading;
use crate::resolve::{never_consulted, reachable};
use crate::rules::{Block, Configuration, LevelBlock};
use fabricalc_model::choice::Choice;

const CRASH: &str =
    "Open MPI 4.1 crashes when an allreduce chooses basic or tuned at the global level";

/// The notes from reading the file, and those on what it means under these parameters.
pub fn lint(reading: &Reading, mca: &Mca) -> Notes {
    let (blocks, mut notes) = (&reading.blocks[..], reading.notes.clone());
    let mut last = [0; Collective::COUNT];
    for (index, block) in blocks.iter().enumerate() {
        last[block.collective.id()] = index;
    }
    for (index, block) in blocks.iter().enumerate() {
        let (name, winner) = (block.collective.name(), last[block.collective.id()]);
        if !block.collective.is_handled() {
            notes.at(
                block.line,
                Lint::NeverConsulted,
                format_args!("HAN never consults rules for {name}."),
            );
        } else if winner != index {
            repeated(&mut notes, block.line, name, blocks[winner].line);
        } else {
            levels(&mut notes, blocks, block, mca);
        }
    }
    if crashes(
        mca,
        Collective::ALLREDUCE,
        Level::Global,
        mca.module(Collective::ALLREDUCE, Level::Global),
    ) && reachable(blocks, mca, Collective::ALLREDUCE, Level::Global).1
    {
        let parameter = module_name(Collective::ALLREDUCE, Level::Global);
        notes.add(None, Lint::CrashInAllreduce, format_args!("{CRASH}, as {parameter} does here."));
    }
    notes
}

/// Whether a call that makes this choice kills the job.
pub fn crashes(mca: &Mca, collective: Collective, level: Level, component: Component) -> bool {
    (mca.version, collective, level) == (Version::V4_1, Collective::ALLREDUCE, Level::Global)
        && matches!(component, Component::Basic | Component::Tuned)
}

fn repeated(notes: &mut Notes, line: u32, name: &str, winner: u32) {
    let message = format_args!(
        "this {name} block is shadowed whole by the one on line {winner}: only the last counts."
    );
    notes.at(line, Lint::Shadowed, message);
}

fn levels(notes: &mut Notes, blocks: &[Block], block: &Block, mca: &Mca) {
    let mut last = [0; Level::BY_ID.len()];
    for (index, level) in block.levels.iter().enumerate() {
        last[level.level as usize] = index;
    }
    for (index, level) in block.levels.iter().enumerate() {
        let (name, winner) = (level.level.name(), last[level.level as usize]);
        if winner != index {
            repeated(notes, level.line, name, block.levels[winner].line);
            continue;
        }
        if let Some(why) = never_consulted(blocks, mca, block.collective, level.level) {
            let message =
                format_args!("{} is never consulted at {name}: {why}.", block.collective.name());
            notes.at(level.line, Lint::NeverConsulted, message);
        }
        order(notes, level, block.collective);
        choices(notes, blocks, block.collective, level.level, mca);
    }
}

fn order(notes: &mut Notes, level: &LevelBlock, collective: Collective) {
    let mut later = None;
    for Configuration { line, size, rules } in level.configurations.iter().rev() {
        if is_hidden(notes, "configuration", (*line, (*size).max(1) as u64), &mut later) {
            continue;
        }
        let mut later = None;
        for rule in rules.iter().rev() {
            if !is_hidden(notes, "rule", (rule.line, rule.bytes), &mut later)
                && collective == Collective::BARRIER
                && rule.bytes > 0
            {
                let message = format_args!(
                    "a barrier has 0 bytes, so it never reaches a rule from {}.",
                    rule.bytes
                );
                notes.at(rule.line, Lint::NeverConsulted, message);
            }
        }
        if let Some((line, 1)) = later.filter(|_| collective != Collective::BARRIER) {
            notes.at(
                line,
                Lint::Gap,
                format_args!("the rules start at 1 byte, which leaves 0 to the MCA parameter."),
            );
        }
    }
}

/// Entries come last first, each as its line and size. `later` is the smallest so far.
fn is_hidden(
    notes: &mut Notes,
    noun: &str,
    (line, size): (u32, u64),
    later: &mut Option<(u32, u64)>,
) -> bool {
    let Some((winner, from)) = later.filter(|&(_, from)| from <= size) else {
        *later = Some((line, size));
        return false;
    };
    let (kind, fix) = if from == size {
        (Lint::Shadowed, "remove one")
    } else {
        (Lint::Unsorted, "sort the sizes")
    };
    let message = format_args!(
        "the {noun} from {size} is never used: it is shadowed by the one from {from} on line \
         {winner}. The last match wins, so {fix}."
    );
    notes.at(line, kind, message);
    true
}

fn choices(notes: &mut Notes, blocks: &[Block], collective: Collective, level: Level, mca: &Mca) {
    for (_, rule) in reachable(blocks, mca, collective, level).0.iter().rev() {
        if crashes(mca, collective, level, rule.component) {
            notes.at(rule.line, Lint::CrashInAllreduce, format_args!("{CRASH}. Use han here."));
        } else if let Some(why) = mca.obstacle(rule.component, collective, level) {
            let name = rule.component.name();
            let message = format_args!(
                "{name} {why}, so the call goes where it would without HAN, normally to tuned."
            );
            notes.at(rule.line, Lint::Unusable, message);
        }
    }
}
