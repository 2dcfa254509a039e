//! Names under a scheme that the user sets, such as `gpu-{rack}-{unit:2}`.

use std::collections::HashSet;
use std::fmt::Write;

use fabricalc_fabric::device::{Device, Name, Role};
use fabricalc_model::show;

use crate::equipment::{Id, Item, Kind, Network};
use crate::networks::wired::Wired;
use crate::site::Site;

/// As long as a host's name, a Slurm switch's or a Kubernetes label may be.
const LONGEST_NAME: usize = 63;

/// Text with fields in braces. A number's field may be counted from elsewhere and padded with
/// zeros: `{n+1:3}` gives 001 first.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern(Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    Field { place: usize, offset: u32, digits: usize },
}

/// What a field stands for.
#[derive(Clone, Copy)]
pub enum Fill<'a> {
    Number(u32),
    Text(&'a str),
}

#[derive(Clone, Debug)]
pub struct Scheme {
    pub nodes: Pattern,
    pub switches: Pattern,
    pub racks: Pattern,
    pub cables: Pattern,
    /// A node's ports on the compute fabric, where they are not called by their cages.
    pub node_ports: Option<Pattern>,
}

pub const DEVICE_FIELDS: &[&str] = &["n", "role", "rack", "unit"];
pub const RACK_FIELDS: &[&str] = &["n", "row", "bay"];
pub const NUMBER_FIELDS: &[&str] = &["n"];

/// A pattern that gives a name twice, or one that is too long.
#[derive(Clone, Debug, PartialEq)]
pub struct Clash {
    pub of: Named,
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    Nodes,
    Switches,
    Racks,
}

impl Pattern {
    /// The error follows the quoted text.
    pub fn read(text: &str, fields: &[&str]) -> Result<Self, String> {
        if text.chars().count() > LONGEST_NAME || text.contains(char::is_control) {
            return Err(format!("is not one line of at most {LONGEST_NAME} characters"));
        }
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some((before, after)) = rest.split_once('{').filter(|(own, _)| !own.contains('}'))
        {
            let (field, after) = after.split_once('}').ok_or("has a { that is not closed")?;
            let known: Vec<String> = fields.iter().map(|name| format!("{{{name}}}")).collect();
            let unknown = || format!("has {{{field}}}, which is not {}", show::list(&known, "or"));
            pieces.extend([
                Piece::Text(before.into()),
                Piece::field(field, fields).ok_or_else(unknown)?,
            ]);
            rest = after;
        }
        if rest.contains('}') {
            return Err("has a } that was not opened".into());
        } else if pieces.is_empty() {
            return Err("gives everything the same name, since it has no field such as {n}".into());
        }
        pieces.push(Piece::Text(rest.into()));
        Ok(Self(pieces))
    }

    /// `fills` are in the order of the fields that it was read with.
    pub fn fill(&self, fills: &[Fill]) -> String {
        let mut name = String::new();
        for piece in &self.0 {
            match *piece {
                Piece::Text(ref text) => name.push_str(text),
                Piece::Field { place, offset, digits } => match fills[place] {
                    Fill::Number(number) => _ = write!(name, "{:0digits$}", number + offset),
                    Fill::Text(text) => name.push_str(text),
                },
            }
        }
        name
    }
}

impl Piece {
    fn field(text: &str, fields: &[&str]) -> Option<Self> {
        let (text, digits) = text.split_once(':').unwrap_or((text, "0"));
        let (name, offset) = text.split_once('+').unwrap_or((text, "0"));
        Some(Self::Field {
            place: fields.iter().position(|own| own.eq_ignore_ascii_case(name.trim()))?,
            offset: offset.trim().parse().ok().filter(|&offset| offset < 1_000_000_000)?,
            digits: digits
                .trim()
                .trim_end_matches('d')
                .parse()
                .ok()
                .filter(|&digits| digits <= 9)?,
        })
    }
}

/// The names of a site's racks and items.
pub struct Names<'a> {
    pub scheme: &'a Scheme,
    pub racks: Vec<String>,
    pub items: Vec<String>,
}

impl Scheme {
    pub fn rack(&self, site: &Site, rack: u32) -> String {
        let own = &site.floor.racks[rack as usize];
        self.racks.fill(&[
            Fill::Number(rack),
            Fill::Text(&row_letters(own.row)),
            Fill::Number(own.bay + 1),
        ])
    }

    pub fn item(&self, site: &Site, id: Id) -> String {
        let (item, seat) = (&site.equipment[id], site.floor.seats[id as usize]);
        self.device(item, &self.rack(site, seat.rack), seat.unit)
    }

    /// That of a node or a compute switch with no place on a floor. `None` if its pattern needs one.
    pub fn unplaced(&self, name: Name) -> Option<String> {
        let pattern = match name.role {
            Role::Node => &self.nodes,
            Role::Manager => return None,
            _ => &self.switches,
        };
        let fills = [Fill::Number(name.index), Fill::Text(name.role.name())];
        let needs_more =
            |piece: &Piece| matches!(piece, Piece::Field { place, .. } if *place >= fills.len());
        (!pattern.0.iter().any(needs_more)).then(|| pattern.fill(&fills))
    }

    fn device(&self, item @ &Item { kind, number, .. }: &Item, rack: &str, unit: u32) -> String {
        let fills =
            [Fill::Number(number), Fill::Text(kind.stem()), Fill::Text(rack), Fill::Number(unit)];
        match kind {
            Kind::Node => self.nodes.fill(&fills),
            Kind::Switch(..) => self.switches.fill(&fills),
            _ => item.name(),
        }
    }

    /// A port as its device calls it. Cages count from 1. An InfiniBand switch counts a cage's
    /// halves from 1, and an Ethernet switch its breakouts from 0. `width` is the logical ports
    /// that it takes.
    pub fn port(
        &self,
        site: &Site,
        wired: &Wired,
        device: Device,
        port: u16,
        width: u16,
    ) -> String {
        let (role, kind) = (wired.graph().role(device), site.equipment[wired.item(device)].kind);
        let size = wired.parts.cage_size(role);
        let (cage, half) = (port / size + 1, port % size);
        match (wired.network, role.is_switch()) {
            (_, true) if wired.is_infiniband && size > 1 => format!("{cage}/{}", half + 1),
            (_, true) if wired.is_infiniband => cage.to_string(),
            (_, true) if size > width => format!("swp{cage}s{}", half / width),
            (_, true) => format!("swp{cage}"),
            (Network::Compute, _) => match &self.node_ports {
                Some(pattern) if kind == Kind::Node => pattern.fill(&[Fill::Number(port.into())]),
                _ if size > 1 => format!("osfp{cage}p{}", half + 1),
                _ => format!("osfp{cage}"),
            },
            (Network::Storage, _) => format!("storage{port}"),
            // The uplinks of a management switch follow its other ports.
            (Network::InBand, _) if matches!(kind, Kind::Switch(..)) => {
                let own = site.networks.last().map_or(0, |managed| managed.parts.switches[0].ports);
                format!("swp{}", own + 1 + u32::from(port))
            }
            (Network::InBand, _) => format!("inband{port}"),
            (Network::OutOfBand, _) if kind == Kind::Node && port == 0 => "bmc".into(),
            (Network::OutOfBand, _) => format!("mgmt{port}"),
        }
    }
}

impl<'a> Names<'a> {
    pub fn new(site: &Site, scheme: &'a Scheme) -> Result<Self, Clash> {
        let racks: Vec<String> =
            (0..site.floor.racks.len() as u32).map(|rack| scheme.rack(site, rack)).collect();
        check(racks.iter().map(|name| (Named::Racks, name.as_str())))?;
        let named = site.equipment.items.iter().zip(&site.floor.seats);
        let items: Vec<String> = named
            .map(|(item, seat)| scheme.device(item, &racks[seat.rack as usize], seat.unit))
            .collect();
        let kinds = site.equipment.items.iter().map(|item| Named::of(item.kind));
        check(kinds.zip(items.iter().map(String::as_str)))?;
        Ok(Self { scheme, racks, items })
    }
}

impl Named {
    fn of(kind: Kind) -> Self {
        if matches!(kind, Kind::Switch(..)) { Self::Switches } else { Self::Nodes }
    }
}

/// Programs that take these names ignore their case.
fn check<'a>(names: impl Iterator<Item = (Named, &'a str)>) -> Result<(), Clash> {
    let mut seen = HashSet::new();
    for (of, name) in names {
        if name.chars().count() > LONGEST_NAME {
            let why = format!(
                "gives {}, which is longer than {LONGEST_NAME} characters",
                show::quoted(name)
            );
            return Err(Clash { of, why });
        } else if !seen.insert(name.to_lowercase()) {
            return Err(Clash { of, why: format!("gives the name {} twice", show::quoted(name)) });
        }
    }
    Ok(())
}

/// A to Z, and then AA.
pub fn row_letters(row: u32) -> String {
    let last = char::from(b'A' + (row % 26) as u8);
    if row < 26 { last.into() } else { format!("{}{last}", row_letters(row / 26 - 1)) }
}
