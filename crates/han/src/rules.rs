//! What a file holds, in file order. Every entry knows its line, counted from 1.

use crate::names::{Algorithm, Collective, Component, Level};

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub line: u32,
    pub collective: Collective,
    pub levels: Vec<LevelBlock>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LevelBlock {
    pub line: u32,
    pub level: Level,
    pub configurations: Vec<Configuration>,
}

/// The rules for communicators of `size` and more.
#[derive(Clone, Debug, PartialEq)]
pub struct Configuration {
    pub line: u32,
    /// A C `int`, so a huge size in the file may have become negative.
    pub size: i32,
    pub rules: Vec<Rule>,
}

/// The choice for messages of `bytes` and more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub line: u32,
    pub bytes: u64,
    pub component: Component,
    pub algorithm: Algorithm,
}

/// A rule with all that it sits under.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub block: &'a Block,
    pub level: &'a LevelBlock,
    pub configuration: &'a Configuration,
    pub rule: &'a Rule,
}

/// Visits every rule in file order, the shadowed ones too.
pub fn each_rule<'a>(blocks: &'a [Block], visit: &mut dyn FnMut(Placed<'a>)) {
    for block in blocks {
        for level in &block.levels {
            for configuration in &level.configurations {
                for rule in &configuration.rules {
                    visit(Placed { block, level, configuration, rule });
                }
            }
        }
    }
}
