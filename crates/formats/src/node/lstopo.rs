//! hwloc's XML, as `lstopo --of xml` writes it.

use fabricalc_model::link_class::Class;
use xmlparser::{ElementEnd, Token, Tokenizer};

use super::captures::Captures;
use super::devices::{MOST_DEVICES, adapter_name, too_many};
use super::pieces::Pieces;
use super::topology::{Cell, Gpu, Topology};
use crate::problem::Problem;

const DEEPEST: usize = 64;
/// One NVLink, in the matrix's MB/s.
const LINK_MBS: f64 = 25_000.0;
const GPU_MAKERS: [&str; 2] = ["[10de:", "[1002:"];

/// Where an element hangs.
#[derive(Clone, Copy, Default)]
struct Seat<'a> {
    nodeset: &'a str,
    /// The root port above it, by its place in the text.
    root_port: Option<usize>,
    /// The device that it is, or is inside.
    device: Option<usize>,
}

struct Device<'a> {
    kind: Kind,
    seat: Seat<'a>,
    address: &'a str,
    name: Option<&'a str>,
    /// Its own index and those of the objects inside it.
    indexes: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Gpu,
    Nic,
    NvSwitch,
}

#[derive(Default)]
struct Machine<'a> {
    host: Option<&'a str>,
    devices: Vec<Device<'a>>,
    /// The matrix of direct links: the objects along each side, and its cells row by row.
    indexes: Vec<&'a str>,
    rates: Vec<f64>,
    is_in_matrix: bool,
}

pub fn read(&Pieces { text, .. }: &Pieces, captures: &mut Captures) {
    const END: &str = "</topology>";
    let mut offset = 0;
    while let Some(start) = text[offset..].find("<topology").map(|start| offset + start) {
        offset = text[start..].find(END).map_or(text.len(), |length| start + length + END.len());
        let machine = Machine::parse(&text[start..offset]);
        captures.add_topology(machine.and_then(Machine::classify));
        if captures.is_full() {
            return;
        }
    }
}

impl<'a> Machine<'a> {
    fn parse(xml: &'a str) -> Result<Self, Problem> {
        let damaged = |why: &str| Problem::new(format!("hwloc's XML {why}"));
        let (mut machine, mut open) = (Self::default(), Vec::<Seat>::new());
        let (mut element, mut attributes) = (("", 0), Vec::new());
        for token in Tokenizer::from(xml) {
            match token.map_err(|_| damaged("is damaged or cut short"))? {
                Token::ElementStart { local, span, .. } => {
                    element = (local.as_str(), span.start());
                    attributes.clear();
                }
                Token::Attribute { local, value, .. } => {
                    attributes.push((local.as_str(), value.as_str()))
                }
                Token::ElementEnd { end: ElementEnd::Close(..), .. } => _ = open.pop(),
                Token::ElementEnd { end, .. } => {
                    let get = |key: &str| {
                        attributes.iter().find(|own| own.0 == key).map_or("", |own| own.1)
                    };
                    let seat =
                        machine.visit(element, &get, open.last().copied().unwrap_or_default());
                    open.extend((end == ElementEnd::Open).then_some(seat));
                }
                Token::Text { text } if machine.is_in_matrix => {
                    let words = text.as_str().split_ascii_whitespace();
                    match element.0 {
                        "indexes" => {
                            machine.indexes.extend(words.filter_map(|word| word.rsplit(':').next()))
                        }
                        _ => machine.rates.extend(words.map(|word| word.parse().unwrap_or(0.0))),
                    }
                }
                _ => {}
            }
            if open.len() > DEEPEST {
                return Err(damaged("is nested more than 64 deep"));
            } else if machine.devices.len() > 3 * MOST_DEVICES {
                return Err(too_many(1, "GPUs or adapters"));
            }
        }
        if open.is_empty() {
            Ok(machine)
        } else {
            Err(damaged("is cut short: </topology> is missing"))
        }
    }

    /// Notes what an element adds, and returns the seat of whatever is inside it.
    fn visit(
        &mut self,
        (name, offset): (&str, usize),
        get: &dyn Fn(&str) -> &'a str,
        mut seat: Seat<'a>,
    ) -> Seat<'a> {
        match (name, get("type")) {
            ("info", _) if get("name") == "HostName" => self.host = Some(get("value")),
            ("distances2" | "distances2hetero", _) => {
                self.is_in_matrix = matches!(get("name"), "NVLinkBandwidth" | "XGMIBandwidth")
                    && self.rates.is_empty();
            }
            ("object", "Bridge") if get("bridge_type") == "1-1" => {
                seat.root_port = seat.root_port.or(Some(offset))
            }
            ("object", "PCIDev") => {
                if let Some(kind) = kind(get("pci_type"), get("subtype")) {
                    seat.device = Some(self.devices.len());
                    let (address, indexes) = (get("pci_busid"), vec![get("gp_index")]);
                    self.devices.push(Device { kind, seat, address, name: None, indexes });
                }
            }
            ("object", "OSDev") => {
                if let Some(device) = seat.device.map(|place| &mut self.devices[place]) {
                    device.indexes.push(get("gp_index"));
                    // An RDMA device's name comes after its interface's.
                    device.name = Some(get("name"));
                }
            }
            ("object", _) if !get("nodeset").is_empty() => seat.nodeset = get("nodeset"),
            _ => {}
        }
        seat
    }

    fn classify(mut self) -> Result<Topology, Problem> {
        self.devices.sort_by_key(|device| device.address);
        let those =
            |kind| self.devices.iter().filter(|device| device.kind == kind).collect::<Vec<_>>();
        let (gpus, nics, switches) = (those(Kind::Gpu), those(Kind::Nic), those(Kind::NvSwitch));
        if gpus.is_empty() {
            return Err(Problem::new(
                "hwloc's XML shows no GPU; write it with lstopo --whole-io".into(),
            ));
        } else if gpus.len().max(nics.len()) > MOST_DEVICES {
            return Err(too_many(1, "GPUs or adapters"));
        }
        let gpu = |(index, device): (u32, &&Device)| Gpu {
            index,
            numa: numa(device.seat.nodeset),
            cpus: None,
            pci_address: Some(device.address.to_owned()),
        };
        let names = nics.iter().map(|nic| nic.name.and_then(adapter_name)).collect();
        let mut topology = Topology::new("lstopo", (0..).zip(&gpus).map(gpu).collect(), names);
        let switched: Vec<f64> = gpus
            .iter()
            .map(|gpu| switches.iter().map(|switch| self.rate(gpu, switch)).sum())
            .collect();
        for (a, gpu) in gpus.iter().enumerate() {
            for (b, other) in gpus.iter().chain(&nics).enumerate().skip(a + 1) {
                let direct = switched
                    .get(b)
                    .map_or(0.0, |theirs| self.rate(gpu, other).max(theirs.min(switched[a])));
                let links = (direct / LINK_MBS).round().min(255.0) as u32;
                let (own, theirs) = (gpu.seat, other.seat);
                let cell = match () {
                    () if direct > 0.0 => Cell::new(Class::DirectLink, format!("×{links}"), links),
                    () if own.root_port.is_some() && own.root_port == theirs.root_port => {
                        Cell::new(Class::PcieSwitch, "PXB".into(), 0)
                    }
                    () if own.nodeset == theirs.nodeset => {
                        Cell::new(Class::PcieHost, "PHB".into(), 0)
                    }
                    () => Cell::new(Class::CrossSocket, "SYS".into(), 0),
                };
                topology.set(a, b, cell, 0);
            }
        }
        if self.rates.is_empty() {
            topology.caveat(
                "This hwloc lists no NVLink or XGMI, which it finds only if built with NVML or \
                 RSMI: these are PCIe classes.",
            );
        }
        topology.origin = self.host.map(str::to_owned);
        Ok(topology)
    }

    fn rate(&self, from: &Device, to: &Device) -> f64 {
        let place =
            |device: &Device| self.indexes.iter().position(|index| device.indexes.contains(index));
        let cell =
            place(from).zip(place(to)).map(|(row, column)| row * self.indexes.len() + column);
        cell.and_then(|cell| self.rates.get(cell))
            .copied()
            .filter(|rate| rate.is_finite())
            .unwrap_or(0.0)
    }
}

/// From `CLASS [vendor:device] ...`. A board's own display is no GPU.
fn kind(pci_type: &str, subtype: &str) -> Option<Kind> {
    let (class, rest) = pci_type.split_once(' ').unwrap_or_default();
    match class {
        _ if subtype == "NVSwitch" => Some(Kind::NvSwitch),
        "0300" | "0302" | "0380" | "1200"
            if GPU_MAKERS.iter().any(|maker| rest.starts_with(maker)) =>
        {
            Some(Kind::Gpu)
        }
        "0200" | "0207" => Some(Kind::Nic),
        _ => None,
    }
}

fn numa(nodeset: &str) -> Option<u32> {
    let mask = u32::from_str_radix(nodeset.rsplit("0x").next()?, 16).ok()?;
    (mask != 0).then(|| mask.trailing_zeros())
}
