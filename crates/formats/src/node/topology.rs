//! A node's GPUs and adapters and the class of each connection, whichever tool told of them.

use fabricalc_model::link_class::{Class, Grade};
use fabricalc_model::show;

use super::devices::MOST_DEVICES;

/// The format of `topo -p2p`, which gives statuses and no classes.
pub const STATUS_FORMAT: &str = "nvidia-smi-p2p";

/// More notes than this on one capture would not be read.
const MOST_NOTES: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topology {
    pub format: String,
    pub gpus: Vec<Gpu>,
    /// Adapters' names, where known.
    pub nics: Vec<Option<String>>,
    /// A row for each GPU; a column for each GPU and then each adapter.
    pub cells: Vec<Vec<Cell>>,
    /// Codes that were not recognised.
    pub unclassified: Vec<String>,
    /// What is unknown or odd, by line.
    pub notes: Vec<String>,
    /// What this kind of capture cannot tell.
    pub caveats: Vec<String>,
    /// From `topo -p2p`: source, destination and status.
    pub p2p_status: Vec<(u32, u32, String)>,
    /// Where it starts, or 0, and the host that it names. Neither is stored.
    pub line: usize,
    pub origin: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gpu {
    /// The tool's own number for it.
    pub index: u32,
    pub numa: Option<u32>,
    pub cpus: Option<String>,
    pub pci_address: Option<String>,
}

/// The connection between two devices.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub class: Class,
    /// As the vendor spells it.
    pub code: String,
    /// The bonded links of a direct connection, or 0 if that is not known.
    pub links: u32,
}

impl Cell {
    pub const MISSING: Self = Self::new(Class::Unknown, String::new(), 0);

    pub const fn new(class: Class, code: String, links: u32) -> Self {
        Self { class, code, links }
    }

    pub fn grade(&self) -> Grade {
        Grade::new(self.class, self.links)
    }
}

impl Topology {
    /// With every pair missing.
    pub(super) fn new(format: &str, gpus: Vec<Gpu>, nics: Vec<Option<String>>) -> Self {
        let mut cells = vec![vec![Cell::MISSING; gpus.len() + nics.len()]; gpus.len()];
        for (gpu, row) in cells.iter_mut().enumerate() {
            row[gpu].class = Class::Same;
        }
        Self { format: format.to_owned(), gpus, nics, cells, ..Self::default() }
    }

    /// Whether one that was stored has the shape that the readers give.
    pub fn is_whole(&self) -> bool {
        let (gpus, nics) = (self.gpus.len(), self.nics.len());
        (1..=MOST_DEVICES).contains(&gpus)
            && nics <= MOST_DEVICES
            && self.cells.len() == gpus
            && self.cells.iter().all(|row| row.len() == gpus + nics)
    }

    /// `GPU3` or `NIC0`, for a column.
    pub fn label(&self, device: usize) -> String {
        self.gpus.get(device).map_or_else(
            || format!("NIC{}", device - self.gpus.len()),
            |gpu| format!("GPU{}", gpu.index),
        )
    }

    pub fn has_classes(&self) -> bool {
        self.format != STATUS_FORMAT
    }

    /// Records one of a pair's two cells. A pair whose cells disagree is unknown.
    pub(super) fn set(&mut self, a: usize, b: usize, cell: Cell, line: usize) {
        let (a, b) = (a.min(b), a.max(b));
        if a == b || a >= self.gpus.len() {
            return;
        }
        let known = self.cells[a][b].clone();
        let cell = if known == Cell::MISSING || known.class == cell.class {
            cell
        } else {
            self.note(
                line,
                &format!(
                    "{}-{} is {} here but {} the other way",
                    self.label(a),
                    self.label(b),
                    cell.code,
                    known.code
                ),
            );
            Cell::new(Class::Unknown, "?".into(), 0)
        };
        if b < self.gpus.len() {
            self.cells[b][a] = cell.clone();
        }
        self.cells[a][b] = cell;
    }

    /// The cell for a code that is not recognised, which is listed.
    pub(super) fn unclassify(&mut self, code: &str, line: usize) -> Cell {
        let code: String = show::one_line(code).chars().take(24).collect();
        if !self.unclassified.contains(&code) && self.unclassified.len() < MOST_DEVICES {
            self.note(
                line,
                &format!(
                    "the code {} is not recognised, so its pairs are unknown",
                    show::quoted(&code)
                ),
            );
            self.unclassified.push(code.clone());
        }
        Cell::new(Class::Unknown, code, 0)
    }

    /// `line` is 0 where there is none to name.
    pub(super) fn note(&mut self, line: usize, note: &str) {
        if self.notes.len() < MOST_NOTES {
            self.notes.push(if line > 0 {
                format!("line {line}: {note}")
            } else {
                note.to_owned()
            });
        }
    }

    /// Lists the pairs that the capture, which starts at `line`, never gave.
    pub(super) fn note_missing(&mut self, line: usize) {
        let pairs =
            (0..self.gpus.len()).flat_map(|a| (a + 1..self.cells[a].len()).map(move |b| (a, b)));
        let missing: Vec<_> = pairs.filter(|&(a, b)| self.cells[a][b] == Cell::MISSING).collect();
        if !missing.is_empty() {
            let named: Vec<String> = missing
                .iter()
                .take(4)
                .map(|&(a, b)| format!("{}-{}", self.label(a), self.label(b)))
                .collect();
            let (count, more) = (
                show::counted(missing.len() as u64, "pair"),
                if missing.len() > 4 { " and more" } else { "" },
            );
            self.notes.truncate(MOST_NOTES - 1);
            self.note(
                line,
                &format!("the capture lacks {count}, left unknown: {}{more}", named.join(", ")),
            );
        }
    }

    pub(super) fn caveat(&mut self, caveat: &str) {
        if !self.caveats.iter().any(|known| known == caveat) {
            self.caveats.push(caveat.to_owned());
        }
    }
}
