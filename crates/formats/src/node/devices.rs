//! What every reader of a node needs to know of its devices.

use crate::problem::Problem;

/// The most GPUs, and the most adapters, in one capture.
pub const MOST_DEVICES: usize = 128;

pub fn too_many(line: usize, what: &str) -> Problem {
    Problem::at(line, format!("more {what} than the limit of {MOST_DEVICES}"))
}

/// Domain, bus and device of a PCI address, however it is padded.
pub fn pci_numbers(address: &str) -> Option<[u32; 3]> {
    let mut parts =
        address.split('.').next()?.split(':').map(|part| u32::from_str_radix(part, 16).ok());
    let numbers = [parts.next()??, parts.next()??, parts.next()??];
    parts.next().is_none().then_some(numbers)
}

/// An adapter's name, unless it is odd or holds a hardware address, as `enx…` does.
pub fn adapter_name(name: &str) -> Option<String> {
    let is_plain = (1..40).contains(&name.len())
        && name.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-.".contains(&c));
    (is_plain && !name.starts_with("enx")).then(|| name.to_owned())
}
