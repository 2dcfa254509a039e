//! Standard error: one line redrawn on a terminal, and a line for each source GPU in a log.

use std::io::{self, IsTerminal, Write};

const WIPE_LINE: &str = "\r\x1b[K";

pub struct Progress {
    pairs: usize,
    started: usize,
    source: Option<u32>,
    is_terminal: bool,
}

impl Progress {
    pub fn new(pairs: usize) -> Self {
        Self { pairs, started: 0, source: None, is_terminal: io::stderr().is_terminal() }
    }

    pub fn start(&mut self, source: u32, destination: u32) {
        self.started += 1;
        let line =
            format!("pair {} of {}, device {source} to {destination}", self.started, self.pairs);
        if self.is_terminal {
            write(&format!("{WIPE_LINE}peer-probe: {line}"));
        } else if self.source.replace(source) != Some(source) {
            say(&line);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_terminal {
            write(WIPE_LINE);
        }
    }
}

pub fn say(line: &str) {
    write(&format!("peer-probe: {line}\n"));
}

/// A closed standard error is no reason to lose the report.
fn write(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}
