//! What a captured fabric calls its devices and ports. People know those names and not ours, so
//! they are shown, and tried first when a part is named.

use crate::device::Device;
use crate::failure::{Failure, NotAPart};
use crate::graph::Graph;

impl Graph {
    /// A device's own name, or in a design ours.
    pub fn called(&self, device: Device) -> String {
        let own = self.own.devices.get(device as usize);
        own.cloned().unwrap_or_else(|| self.name(device).to_string())
    }

    pub fn port_called(&self, device: Device, port: u16) -> String {
        let own = self.own.ports.get(&(device, port));
        own.cloned().unwrap_or_else(|| (port + self.first_port(device)).to_string())
    }

    /// The number of a device's first port. A captured switch counts from 1.
    pub fn first_port(&self, device: Device) -> u16 {
        u16::from(!self.own.devices.is_empty() && self.role(device).is_switch())
    }

    /// A part as it is to be shown and typed.
    pub fn spell(&self, part: Failure) -> String {
        let called = |name| self.find(name).map_or(name.to_string(), |device| self.called(device));
        match part {
            Failure::Device(name) => called(name),
            Failure::Between(a, b) => format!("{}-{}", called(a), called(b)),
            Failure::Port(name, port) => match self.find(name) {
                Some(device) => format!("{}:{}", called(name), self.port_called(device, port)),
                None => part.to_string(),
            },
            Failure::Rail(_) | Failure::Plane(_) => part.to_string(),
        }
    }

    /// The part that some text names, by its own names or failing those by ours.
    pub fn read_part(&self, text: &str) -> Result<Failure, NotAPart> {
        let text = text.trim();
        // Names may hold hyphens, so each is tried as the one between two ends.
        let between = || {
            text.match_indices('-').find_map(|(at, _)| {
                match (self.own_part(&text[..at])?, self.own_part(&text[at + 1..])?) {
                    (Failure::Device(a), Failure::Device(b)) => Some(Failure::Between(a, b)),
                    (port @ Failure::Port(..), _) | (_, port) => Some(port),
                }
            })
        };
        self.own_part(text).or_else(between).map_or_else(|| text.parse(), Ok)
    }

    fn own_part(&self, text: &str) -> Option<Failure> {
        let find = |name: &str| {
            let place =
                self.own.devices.iter().position(|own| own.eq_ignore_ascii_case(name.trim()));
            place.map(|place| place as Device)
        };
        if let Some(device) = find(text) {
            return Some(Failure::Device(self.name(device)));
        }
        let (device, port) = text
            .match_indices([':', ' '])
            .find_map(|(at, _)| Some((find(&text[..at])?, text[at + 1..].trim())))?;
        let is_called = |&own: &u16| self.port_called(device, own).eq_ignore_ascii_case(port);
        // A host's port may also be given by its rail. Any other number is of a port that is not
        // there.
        let numbered = || {
            port.parse()
                .ok()
                .map(|rail| if self.role(device).is_switch() { u16::MAX } else { rail })
        };
        let port = (0..self.ports[device as usize]).find(is_called).or_else(numbered)?;
        Some(Failure::Port(self.name(device), port))
    }
}
