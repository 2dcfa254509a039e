//! NVIDIA's `p2pBandwidthLatencyTest` and `nvbandwidth`.

use serde_json::Value;

use super::captures::Captures;
use super::devices::{MOST_DEVICES, pci_numbers, too_many};
use super::pieces::Pieces;
use super::sweep::{Device, Pair, Setback, Sweep, is_rate};
use crate::json;
use crate::prefix::is_name;
use crate::problem::Problem;

const P2P_TEST: &str = "p2p-bandwidth-test";
const NVBANDWIDTH: &str = "nvbandwidth";

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// One-way rates; of several such matrices, the one of lowest rank is used.
    Rates {
        rank: u8,
        is_transposed: bool,
    },
    PeerAccessOff,
    Connectivity,
    /// It only shows how many GPUs there are.
    Other,
}

struct Matrix {
    role: Role,
    columns: Vec<usize>,
    cells: Vec<(usize, usize, f64)>,
}

/// One run of either tool.
#[derive(Default)]
struct Run {
    format: &'static str,
    devices: Vec<(usize, Device)>,
    matrices: Vec<Matrix>,
    notes: Vec<String>,
    setback: Option<Setback>,
    line: usize,
    host: Option<String>,
}

pub fn read(pieces: &Pieces, captures: &mut Captures) {
    read_text(pieces.text, captures);
    for tests in pieces.documents.iter().filter_map(|document| document.get("nvbandwidth")) {
        captures.add_sweep(read_nvbandwidth_json(tests));
    }
}

fn read_text(text: &str, captures: &mut Captures) {
    let (mut run, mut is_in_matrix) = (Run::default(), false);
    // The nvbandwidth test that is running, and the line before this one.
    let (mut test, mut previous) = ("", "");
    let finish = |run: &mut Run, captures: &mut Captures| {
        captures.sweeps.extend(std::mem::take(run).into_sweep());
    };
    for (line, text) in (1..)
        .zip(text.lines())
        .filter(|(_, text)| text.contains(char::is_alphanumeric) && !text.contains('"'))
    {
        if captures.is_full() {
            return;
        }
        let above = std::mem::replace(&mut previous, text);
        if let Some(name) = text.strip_prefix("Running ") {
            (test, is_in_matrix) = (name, false);
        } else if let Some(setback) = setback(text, test).filter(|_| !run.format.is_empty()) {
            run.setback = run.setback.max(Some(setback));
        } else if let Some((format, role)) = title(text, test) {
            if format != run.format && !run.format.is_empty()
                || role != Role::Other && run.matrices.iter().any(|m| m.role == role)
            {
                finish(&mut run, captures);
            }
            run.matrices.pop_if(|last| {
                last.role == Role::Other && role == Role::Other && last.columns.is_empty()
            });
            is_in_matrix = run.matrices.len() < MOST_DEVICES;
            run.matrices.extend(is_in_matrix.then_some(Matrix {
                role,
                columns: Vec::new(),
                cells: Vec::new(),
            }));
            run.format = format;
            if run.line == 0 {
                run.line = line;
            }
        } else if let Some((format, index, device)) = device(text) {
            if !run.matrices.is_empty() || run.devices.iter().any(|(known, _)| *known == index) {
                finish(&mut run, captures);
            }
            if index >= MOST_DEVICES {
                return captures.problems.push(too_many(line, "GPUs"));
            }
            if run.devices.is_empty() {
                // Since version 0.8 the host's name stands alone above the devices.
                let is_host = format == NVBANDWIDTH
                    && is_name(above)
                    && above.contains(|c: char| c.is_ascii_digit());
                (run.line, run.host) = (line, is_host.then(|| above.to_owned()));
            }
            run.host = run.host.take().or(host_of(text));
            (run.format, is_in_matrix) = (format, false);
            run.devices.push((index, device));
        } else if is_in_matrix {
            match run.read_row(line, text) {
                Ok(is_row) => is_in_matrix = is_row,
                Err(problem) => return captures.problems.push(problem),
            }
        }
    }
    finish(&mut run, captures);
}

/// Why nvbandwidth skipped or ended a test, or p2pBandwidthLatencyTest its run.
fn setback(text: &str, test: &str) -> Option<Setback> {
    let is_waiver = text.starts_with("Waiving ") || text.starts_with("Waived");
    if text.contains("Invalid value when checking the pattern") || text.contains("h_errorFlag") {
        Some(Setback::Corrupt)
    } else if text.contains("ASSERT in expression")
        || text.contains("CUDA_ERROR_")
        || text.contains("Cuda failure")
    {
        Some(Setback::Failed)
    } else if is_waiver && is_between_two(text.strip_prefix("Waiving ").unwrap_or(test)) {
        Some(Setback::NoPeerAccess)
    } else {
        None
    }
}

fn is_between_two(test: &str) -> bool {
    test.starts_with("device_to_device_memcpy")
}

/// The host of `0: NAME (ADDRESS): (HOST)`.
fn host_of(device: &str) -> Option<String> {
    Some(device.rsplit_once(": (")?.1.trim_end_matches(')').to_owned()).filter(|host| is_name(host))
}

/// `test` is nvbandwidth's name for it, if known: those of one GPU with all the others have the
/// titles of the tests of pairs.
fn title(text: &str, test: &str) -> Option<(&'static str, Role)> {
    if text.contains("Matrix") && text.contains("P2P") {
        let role = match (
            text.contains("Unidirectional") && text.contains("GB/s"),
            text.contains("Disabled"),
        ) {
            _ if text.contains("Connectivity") => Role::Connectivity,
            (true, true) => Role::PeerAccessOff,
            (true, false) => {
                Role::Rates { rank: text.contains("Reads").into(), is_transposed: false }
            }
            (false, _) => Role::Other,
        };
        return Some((P2P_TEST, role));
    }
    // The arrow points against the data: the read test prints `->` and copies from column to row.
    let is_read = text.contains("GPU(row) -> GPU(column)");
    let is_one_way = (is_read || text.contains("GPU(row) <- GPU(column)"))
        && text.contains("GB/s")
        && (test.is_empty() || is_between_two(test));
    let rates = Role::Rates {
        rank: 2 * u8::from(text.contains(" SM ")) + u8::from(is_read),
        is_transposed: is_read,
    };
    text.contains("GPU(column)")
        .then_some((NVBANDWIDTH, if is_one_way { rates } else { Role::Other }))
}

/// `Device: 0, NAME, pciBusID: 1b, pciDeviceID: 0, pciDomainID:0`, or `Device 0: NAME
/// (00000000:34:00)`.
fn device(text: &str) -> Option<(&'static str, usize, Device)> {
    let named = |name: &str, pci| Device {
        name: Some(name.trim().chars().take(60).collect()),
        pci,
        smi_index: None,
    };
    if let Some(rest) = text.strip_prefix("Device:") {
        let mut parts = rest.split(',');
        let (index, name) = (parts.next()?.trim().parse().ok()?, parts.next()?);
        let mut number = || u32::from_str_radix(parts.next()?.split_once(':')?.1.trim(), 16).ok();
        let (bus, slot, domain) = (number()?, number(), number());
        return Some((
            P2P_TEST,
            index,
            named(name, Some([domain.unwrap_or(0), bus, slot.unwrap_or(0)])),
        ));
    }
    let (index, rest) = text.strip_prefix("Device ").unwrap_or("").split_once(':')?;
    let rest = rest.rsplit_once(": (").map_or(rest, |(device, _host)| device);
    let addressed = rest
        .rsplit_once('(')
        .and_then(|(name, address)| Some((name, pci_numbers(address.trim_end_matches(')'))?)));
    Some((
        NVBANDWIDTH,
        index.parse().ok()?,
        addressed.map_or_else(|| named(rest, None), |(name, pci)| named(name, Some(pci))),
    ))
}

fn read_nvbandwidth_json(report: &Value) -> Result<Sweep, Problem> {
    fn items(value: &Value) -> &[Value] {
        value.as_array().map_or(&[], Vec::as_slice)
    }
    let listed = items(&report["GPU Device list"])
        .iter()
        .filter_map(|entry| device(&format!("Device {}", entry.as_str()?)));
    let mut run = Run {
        format: "nvbandwidth-json",
        devices: listed.map(|(_, index, device)| (index, device)).collect(),
        host: items(&report["GPU Device list"]).iter().find_map(|entry| host_of(entry.as_str()?)),
        ..Run::default()
    };
    let complaint = |value: &Value| {
        value["error"].as_str().map(|error| setback(error, "").unwrap_or(Setback::Failed))
    };
    run.setback = complaint(report);
    for test in items(&report["testcases"]) {
        let name = test["name"].as_str().unwrap_or_default();
        let by_status = match test["status"].as_str() {
            Some("Waived") if is_between_two(name) => Some(Setback::NoPeerAccess),
            Some("Error" | "Failed") => Some(Setback::Failed),
            _ => None,
        };
        run.setback = run.setback.max(by_status).max(complaint(test));
        let Some((_, role)) =
            test["bandwidth_description"].as_str().and_then(|own| title(own, name))
        else {
            continue;
        };
        let rows = items(&test["bandwidth_matrix"]);
        let width = rows.iter().map(|row| items(row).len()).max().unwrap_or(0);
        let mut matrix = Matrix { role, columns: (0..width).collect(), cells: Vec::new() };
        for (row, values) in rows.iter().enumerate().take(width) {
            matrix.cells.extend(
                items(values)
                    .iter()
                    .enumerate()
                    .filter_map(|(column, value)| Some((row, column, json::number(value)?))),
            );
        }
        run.matrices.push(matrix);
    }
    if run.count() > MOST_DEVICES {
        return Err(too_many(1, "GPUs"));
    }
    run.into_sweep().ok_or_else(|| {
        Problem::new("this nvbandwidth report holds no matrix and lists no GPU".into())
    })
}

impl Run {
    /// Says whether the line belongs to the latest matrix.
    fn read_row(&mut self, line: usize, text: &str) -> Result<bool, Problem> {
        let Some(matrix) = self.matrices.last_mut() else { return Ok(false) };
        let words: Vec<&str> = text
            .split([' ', '\t', '|'])
            .filter(|word| !word.is_empty())
            .take(MOST_DEVICES + 2)
            .collect();
        if matrix.columns.is_empty() {
            let labels = words
                .iter()
                .skip_while(|word| matches!(**word, "D\\D" | "D\\\\D" | "DD" | "GPU" | "CPU"));
            matrix.columns =
                labels.map(|word| word.parse().ok()).collect::<Option<_>>().unwrap_or_default();
            if matrix.columns.len() > MOST_DEVICES
                || matrix.columns.iter().any(|&column| column >= MOST_DEVICES)
            {
                return Err(too_many(line, "GPUs"));
            }
            return Ok(!matrix.columns.is_empty());
        }
        let row = words
            .first()
            .and_then(|label| label.parse().ok())
            .filter(|row| matrix.columns.contains(row));
        let Some(row) = row.filter(|_| matrix.cells.len() < MOST_DEVICES * MOST_DEVICES) else {
            return Ok(false);
        };
        if words.len() == matrix.columns.len() + 1 {
            let cells = matrix.columns.iter().zip(&words[1..]);
            matrix.cells.extend(cells.filter_map(|(&column, word)| {
                Some((row, column, word.replace(',', ".").parse().ok()?))
            }));
        } else if matrix.role != Role::Other && self.notes.len() < 8 {
            self.notes.push(format!(
                "line {line}: this row does not have a value for each column, and is left out"
            ));
        }
        Ok(true)
    }

    fn count(&self) -> usize {
        let columns = self.matrices.iter().flat_map(|matrix| matrix.columns.iter().copied());
        columns
            .chain(self.devices.iter().map(|(index, _)| *index))
            .max()
            .map_or(0, |last| last.saturating_add(1))
    }

    fn into_sweep(mut self) -> Option<Sweep> {
        let count = Some(self.count()).filter(|&count| count > 0)?;
        let rank = |matrix: &Matrix| {
            if let Role::Rates { rank, .. } = matrix.role { rank } else { u8::MAX }
        };
        let rates = self
            .matrices
            .iter()
            .filter(|matrix| rank(matrix) < u8::MAX)
            .min_by_key(|matrix| rank(matrix));
        let [rates, off, connectivity] =
            [rates, self.find(Role::PeerAccessOff), self.find(Role::Connectivity)].map(|matrix| {
                let mut values = vec![None; count * count];
                for &(row, column, value) in
                    matrix.iter().flat_map(|matrix| &matrix.cells).filter(|cell| is_rate(cell.2))
                {
                    let is_transposed = matches!(
                        matrix.map(|matrix| matrix.role),
                        Some(Role::Rates { is_transposed: true, .. })
                    );
                    values
                        [if is_transposed { column * count + row } else { row * count + column }] =
                        Some(value);
                }
                values
            });
        let pair = |at: usize| {
            // Old nvbandwidth prints 0.00 for a pair that it skipped.
            let gbs = rates[at].filter(|&gbs| gbs > 0.0 || self.format == P2P_TEST)?;
            let (source, destination, peer_access) =
                (at / count, at % count, connectivity[at].map(|connected| connected > 0.0));
            Some(Pair {
                source,
                destination,
                gbs: vec![Some(gbs)],
                peer_access,
                without_peer_access_gbs: off[at],
                ..Pair::default()
            })
        };
        let pairs: Vec<Pair> =
            (0..count * count).filter(|at| at / count != at % count).filter_map(pair).collect();
        // A lone GPU has no peer to lack.
        let setback = self
            .setback
            .filter(|&own| own > Setback::NoPeerAccess || pairs.is_empty() && count > 1);
        if pairs.is_empty() && count > 1 && setback.is_none() {
            let wanted = if self.format == P2P_TEST {
                "the Unidirectional P2P=Enabled matrix"
            } else {
                "device_to_device_memcpy_write_ce"
            };
            self.notes.push(format!("no one-way rates between GPUs are here: include {wanted}"));
        }
        let mut devices = vec![Device::default(); count];
        for (index, device) in self.devices {
            devices[index] = device;
        }
        Some(Sweep {
            format: self.format.into(),
            devices,
            sizes: vec![0],
            pairs,
            notes: self.notes,
            topology: None,
            setback,
            line: self.line,
            origin: self.host,
        })
    }

    fn find(&self, role: Role) -> Option<&Matrix> {
        self.matrices.iter().find(|matrix| matrix.role == role)
    }
}
