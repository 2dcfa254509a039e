//! A set of ports, for finding those that are used twice or not at all.

use crate::device::Device;
use crate::graph::Graph;

/// One bit for each port of each device.
pub struct PortSet {
    first: Vec<u32>,
    bits: Vec<u64>,
}

impl PortSet {
    pub fn new(graph: &Graph) -> Self {
        let (mut first, mut total) = (Vec::with_capacity(graph.ports.len()), 0u32);
        for &ports in &graph.ports {
            first.push(total);
            total += u32::from(ports);
        }
        Self { first, bits: vec![0; total.div_ceil(64) as usize] }
    }

    /// Adds a port that the device has, and says whether it is new.
    pub fn insert(&mut self, device: Device, port: u16) -> bool {
        let index = self.first[device as usize] as usize + usize::from(port);
        let (word, bit) = (&mut self.bits[index / 64], 1 << (index % 64));
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }
}
