//! NCCL's and RCCL's topology XML, dumped or written by a vendor.

use fabricalc_model::link_class::Class;

use xmlparser::{ElementEnd, Token, Tokenizer};

use super::captures::Captures;
use super::devices::{MOST_DEVICES, adapter_name, pci_numbers, too_many};
use super::pieces::Pieces;
use super::topology::{Cell, Gpu, Topology};
use crate::problem::Problem;

const DEEPEST: usize = 32;
const NVSWITCH: &str = "0x068000";
const CPU: &str = "0x068001";

/// A GPU or an adapter, and where it hangs.
#[derive(Clone, Default)]
struct Device<'a> {
    host: &'a str,
    cpu: Option<&'a str>,
    affinity: &'a str,
    /// The outermost `pci` element above it, by its place in the text.
    root: Option<usize>,
    /// Its own `pci` element, likewise.
    element: Option<usize>,
    bus_id: &'a str,
    name: &'a str,
    dev: Option<u32>,
    /// Target, target class and count.
    links: Vec<(&'a str, &'a str, u32)>,
}

pub fn read(&Pieces { text, .. }: &Pieces, captures: &mut Captures) {
    let (mut rest, mut line) = (text, 1);
    while let Some(start) = rest.find("<system").filter(|_| !captures.is_full()) {
        let end = rest[start..]
            .find("</system>")
            .map_or(rest.len(), |length| start + length + "</system>".len());
        line += rest[..start].matches('\n').count();
        match system(&rest[start..end], line) {
            Ok(topologies) => captures.topologies.extend(topologies),
            Err(problem) => captures.problems.push(problem),
        }
        line += rest[start..end].matches('\n').count();
        rest = &rest[end..];
    }
}

/// A topology for each host. Under multi-node NVLink one file has all the hosts of a domain.
fn system(xml: &str, first_line: usize) -> Result<Vec<Topology>, Problem> {
    let line_at = |offset: usize| first_line + xml[..offset].matches('\n').count();
    let (mut gpus, mut nics) = (Vec::<Device>::new(), Vec::<Device>::new());
    let (mut open, mut attributes, mut element) =
        (Vec::<(&str, Device)>::new(), Vec::new(), ("", 0));
    for token in Tokenizer::from(xml) {
        let damaged = |error: xmlparser::Error| {
            Problem::at(first_line + error.pos().row as usize - 1, "the XML is damaged here".into())
        };
        match token.map_err(damaged)? {
            Token::ElementStart { local, span, .. } => {
                element = (local.as_str(), span.start());
                attributes.clear();
            }
            Token::Attribute { local, value, .. } => {
                attributes.push((local.as_str(), value.as_str()));
            }
            Token::ElementEnd { end: ElementEnd::Close(_, name), span } => {
                let closed = open.pop();
                if closed.is_none_or(|(opened, _)| opened != name.as_str()) {
                    return Err(Problem::at(
                        line_at(span.start()),
                        "this XML tag closes nothing that is open".into(),
                    ));
                }
            }
            Token::ElementEnd { end, .. } => {
                let get = |key| {
                    attributes.iter().find(|(name, _)| *name == key).map_or("", |&(_, value)| value)
                };
                let here = visit(
                    element,
                    &get,
                    open.last().map(|(_, place)| place.clone()).unwrap_or_default(),
                    &mut gpus,
                    &mut nics,
                );
                open.extend((end == ElementEnd::Open).then_some((element.0, here)));
                if open.len() > DEEPEST {
                    return Err(Problem::at(
                        line_at(element.1),
                        format!("the XML is nested more than {DEEPEST} deep"),
                    ));
                }
                if gpus.len().max(nics.len()) > MOST_DEVICES {
                    return Err(too_many(line_at(element.1), "GPUs or adapters"));
                }
            }
            _ => {}
        }
    }
    match (open.is_empty(), gpus.is_empty()) {
        (false, _) => Err(Problem::at(
            line_at(xml.trim_end().len()),
            "the XML is cut short: </system> is missing".into(),
        )),
        (true, true) => Err(Problem::at(
            first_line,
            "the XML marks no device as a GPU, by its class or a gpu element".into(),
        )),
        (true, false) => Ok(by_host(&gpus, &nics, first_line)),
    }
}

fn by_host(gpus: &[Device], nics: &[Device], line: usize) -> Vec<Topology> {
    let mut hosts: Vec<&str> = Vec::new();
    for gpu in gpus {
        if !hosts.contains(&gpu.host) {
            hosts.push(gpu.host);
        }
    }
    let of_host = |host: &&str| {
        let own = |device: &&Device| device.host == *host || hosts.len() == 1;
        let nics: Vec<Device> = nics.iter().filter(own).cloned().collect();
        Topology { line, ..classify(gpus.iter().filter(own).cloned().collect(), &nics) }
    };
    hosts.iter().map(of_host).collect()
}

/// Whether a PCI class is a GPU's. An MI300 is a "processing accelerator".
fn is_gpu(class: &str) -> bool {
    class.starts_with("0x03") || class.starts_with("0x12")
}

/// Notes what an element adds, and returns the place of whatever is inside it.
fn visit<'a>(
    (name, offset): (&str, usize),
    get: &dyn Fn(&'static str) -> &'a str,
    mut here: Device<'a>,
    gpus: &mut Vec<Device<'a>>,
    nics: &mut Vec<Device<'a>>,
) -> Device<'a> {
    let is_own = |device: &&mut Device| device.element.is_some() && device.element == here.element;
    match name {
        "cpu" => {
            (here.host, here.cpu, here.affinity) =
                (get("host_hash"), Some(get("numaid")), get("affinity"));
        }
        "pci" => {
            (here.root, here.element, here.bus_id) =
                (here.root.or(Some(offset)), Some(offset), get("busid"));
            match get("class").get(..4) {
                Some("0x03") => gpus.push(here.clone()),
                Some("0x02") => nics.push(here.clone()),
                _ => {}
            }
        }
        "gpu" => match gpus.last_mut().filter(is_own).filter(|gpu| gpu.dev.is_none()) {
            Some(gpu) => gpu.dev = get("dev").parse().ok(),
            None => gpus.push(Device { dev: get("dev").parse().ok(), ..here.clone() }),
        },
        "net" => {
            // NCCL_IB_HCA is matched before Data Direct adds its suffix.
            let name = Some(get("name").trim_end_matches("_dma"))
                .filter(|name| !name.is_empty())
                .unwrap_or("?");
            match nics.last_mut().filter(is_own).filter(|nic| nic.name.is_empty()) {
                Some(nic) => nic.name = name,
                None => nics.push(Device { name, ..here.clone() }),
            }
        }
        "nvlink" | "xgmi" if get("count") != "0" => {
            let link = (get("target"), get("tclass"), get("count").parse().unwrap_or(0).min(255));
            if let Some(gpu) = gpus.last_mut().filter(|gpu| gpu.links.len() < 2 * MOST_DEVICES) {
                gpu.links.push(link);
            }
        }
        _ => {}
    }
    here
}

fn classify(mut gpus: Vec<Device>, nics: &[Device]) -> Topology {
    let is_numbered = gpus.iter().all(|gpu| {
        gpu.dev.is_some() && gpus.iter().filter(|other| other.dev == gpu.dev).count() == 1
    });
    if is_numbered {
        gpus.sort_by_key(|gpu| gpu.dev);
    }
    let gpu = |(place, gpu): (u32, &Device)| Gpu {
        index: gpu.dev.filter(|_| is_numbered).unwrap_or(place),
        numa: gpu.cpu.and_then(|numa| numa.parse().ok()),
        cpus: cores(gpu.affinity),
        pci_address: pci_numbers(gpu.bus_id).map(|_| gpu.bus_id.to_owned()),
    };
    let mut topology = Topology::new(
        "nccl-xml",
        (0..).zip(&gpus).map(gpu).collect(),
        nics.iter().map(|nic| adapter_name(nic.name)).collect(),
    );
    let count = |gpu: &Device, counts: &dyn Fn(&str, &str) -> bool| {
        gpu.links.iter().filter(|l| counts(l.0, l.1)).map(|l| l.2).reduce(|a, b| a + b)
    };
    let to_switches: Vec<_> = gpus
        .iter()
        .map(|gpu| count(gpu, &|target, class| class == NVSWITCH || target.starts_with("fffffff")))
        .collect();
    let to = |from: &Device, to: &Device| {
        count(from, &|target, class| is_gpu(class) && target.eq_ignore_ascii_case(to.bus_id))
    };
    for (a, gpu) in gpus.iter().enumerate() {
        for (b, other) in gpus.iter().chain(nics).enumerate().skip(a + 1) {
            let switched =
                to_switches.get(b).and_then(|&theirs| Some(theirs?.min(to_switches[a]?)));
            let cell = match (
                to(gpu, other).or(to(other, gpu)).or(switched).filter(|_| b < gpus.len()),
                gpu.cpu.zip(other.cpu),
            ) {
                (Some(links), _) => Cell::new(Class::DirectLink, format!("×{links}"), links),
                _ if gpu.root.is_some() && gpu.root == other.root => {
                    Cell::new(Class::PcieSwitch, "PXB".into(), 0)
                }
                (_, Some((mine, theirs))) if mine == theirs => {
                    Cell::new(Class::PcieHost, "PHB".into(), 0)
                }
                (_, Some(_)) => Cell::new(Class::CrossSocket, "SYS".into(), 0),
                (_, None) => continue,
            };
            topology.set(a, b, cell, 0);
        }
        if to(gpu, gpu).is_some() {
            topology.note(
                0,
                &format!(
                    "{} has an nvlink that targets itself, which joins no pair",
                    topology.label(a)
                ),
            );
        }
        for (_, class, _) in gpu.links.iter().filter(|l| {
            !is_gpu(l.1) && ![NVSWITCH, CPU].contains(&l.1) && !l.0.starts_with("fffffff")
        }) {
            topology.unclassify(class, 0);
        }
    }
    topology.note_missing(0);
    if gpus.iter().all(|gpu| gpu.links.is_empty()) {
        topology.caveat(
            "This file lists no NVLink, but vendors' files leave that to NCCL: these are PCIe \
             classes, and NVLink may exist.",
        );
    }
    topology.caveat("A cpu element is a NUMA node, so cross-socket here may be within one socket.");
    topology
}

/// `0-3,8` from a hexadecimal mask.
fn cores(mask: &str) -> Option<String> {
    let digits: Vec<u32> = mask
        .chars()
        .rev()
        .filter(|&c| c != ',')
        .take(512)
        .map(|c| c.to_digit(16))
        .collect::<Option<_>>()?;
    let cores: Vec<usize> =
        (0..4 * digits.len()).filter(|core| digits[core / 4] >> (core % 4) & 1 == 1).collect();
    let range = |run: &[usize]| {
        if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() }
    };
    Some(cores.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(","))
        .filter(|cores| !cores.is_empty())
}
