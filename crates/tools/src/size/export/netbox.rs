//! NetBox's bulk imports: a CSV file for each kind of object, numbered in the order in which they
//! load.

use std::fmt::Display;

use fabricalc_formats::archive;
use fabricalc_kit::csv::Csv;
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::show;
use fabricalc_ordering::brief::Brief;
use fabricalc_ordering::cabling::medium::Medium;
use fabricalc_ordering::equipment::{Item, Kind, Network};

use super::schedule::{End, Run, Schedule};

/// NetBox takes most of a second over a cable, and refuses a whole file for one row.
const ROWS_IN_FILE: usize = 2000;
const LONGEST_SITE: usize = 100;
const MAKER: &str = "Unspecified";
const STATUS: &str = "planned";

pub fn archive(schedule: &Schedule, site: &str, brief: &Brief) -> Result<Vec<u8>, Refusal> {
    if site.chars().count() > LONGEST_SITE {
        let message =
            format!("{} is longer than NetBox's {LONGEST_SITE} characters", show::quoted(site));
        return Err(Refusal::of("site-name", message));
    }
    let mut sites = Import::new("sites", &["name", "slug", "status"]);
    sites.row(&[&site, &slug(site), &STATUS]);
    let mut makers = Import::new("manufacturers", &["name", "slug"]);
    makers.row(&[&MAKER, &slug(MAKER)]);
    let [roles, types, devices] = devices(schedule, site, brief);
    let [interfaces, cables] = cables(schedule)?;
    let imports = [sites, makers, roles, types, racks(schedule, site), devices, interfaces, cables];
    let files: Vec<File> =
        imports.into_iter().zip(1..).flat_map(|(own, step)| own.into_files(step)).collect();
    Ok(archive::pack(files.iter().map(|file| (file.name.as_str(), &file.bytes[..]))))
}

/// NetBox splits a cable's device and port at commas, quoted or not, to give it several ends.
fn refuse_comma(end: &End) -> Result<(), Refusal> {
    let (input, name) = match end {
        End { port, .. } if port.contains(',') => ("port-names", port.as_str()),
        End { device, .. } if !device.contains(',') => return Ok(()),
        End { device, rack, .. } if rack.contains(',') && device.contains(rack) => {
            ("rack-names", *device)
        }
        End { device, is_switch: true, .. } => ("switch-names", *device),
        End { device, .. } => ("node-names", *device),
    };
    let message =
        format!("{} has a comma, so NetBox would take it for two names", show::quoted(name));
    Err(Refusal::of(input, message))
}

fn racks(Schedule { site: own, names, phase, .. }: &Schedule, site: &str) -> Import {
    let mut racks = Import::new("racks", &["site", "name", "status", "width", "u_height"]);
    for (_, name) in
        own.floor.racks.iter().zip(&names.racks).filter(|(rack, _)| rack.phase <= *phase)
    {
        racks.row(&[&site, name, &STATUS, &19, &own.floor.rack_units]);
    }
    racks
}

fn devices(schedule: &Schedule, site: &str, brief: &Brief) -> [Import; 3] {
    let mut roles = Import::new("device-roles", &["name", "slug", "color"]);
    let mut types = Import::new("device-types", &["manufacturer", "model", "slug", "u_height"]);
    let mut devices = Import::new(
        "devices",
        &[
            "role",
            "manufacturer",
            "device_type",
            "site",
            "status",
            "name",
            "rack",
            "position",
            "face",
        ],
    );
    // Each kind's model, and the height of that.
    let mut models: Vec<(Kind, String, u32)> = Vec::new();
    for (id, item) in schedule.items() {
        let role = item.kind.stem();
        if !models.iter().any(|(kind, ..)| *kind == item.kind) {
            roles.row(&[&role, &role, &colour(item.kind)]);
            let mut model = model(item, schedule, brief);
            // The inputs may have given one tier's switch another height.
            if models.iter().any(|(_, own, height)| *own == model && *height != item.height) {
                model = format!("{model} ({role})");
            }
            if !models.iter().any(|(_, own, _)| *own == model) {
                types.row(&[&MAKER, &model, &format!("{}-{role}", slug(&model)), &item.height]);
            }
            models.push((item.kind, model, item.height));
        }
        let (_, model, _) =
            models.iter().find(|(kind, ..)| *kind == item.kind).expect("it was added");
        let seat = schedule.site.floor.seats[id as usize];
        let (name, rack) =
            (&schedule.names.items[id as usize], &schedule.names.racks[seat.rack as usize]);
        // A PDU takes no unit, and so has no position.
        let (position, face) =
            if item.height > 0 { (seat.unit.to_string(), "front") } else { (String::new(), "") };
        devices.row(&[&role, &MAKER, model, &site, &STATUS, name, rack, &position, &face]);
    }
    [roles, types, devices]
}

fn model(item: &Item, schedule: &Schedule, brief: &Brief) -> String {
    let listed = match item.kind {
        Kind::Node => brief.node.name,
        Kind::Switch(network, role) => {
            let wired = schedule.site.networks.iter().find(|wired| wired.network == network);
            wired.map_or("", |wired| &wired.parts.switch(role).name)
        }
        _ => "",
    };
    if listed.is_empty() { item.kind.stem() } else { listed }.to_owned()
}

fn colour(kind: Kind) -> &'static str {
    match kind {
        Kind::Node | Kind::RestOfRack => "4caf50",
        Kind::Switch(Network::Compute, _) => "2196f3",
        Kind::Switch(..) => "ff9800",
        Kind::Manager | Kind::Server | Kind::Array | Kind::Pdu => "9e9e9e",
    }
}

/// An interface takes one cable, so each link of a twin cable is one, with the same label.
fn cables(schedule: &Schedule) -> Result<[Import; 2], Refusal> {
    let mut interfaces =
        Import::new("interfaces", &["device", "name", "type", "speed", "mgmt_only"]);
    let mut cables = Import::new(
        "cables",
        &[
            "side_a_device",
            "side_a_type",
            "side_a_name",
            "side_b_device",
            "side_b_type",
            "side_b_name",
            "type",
            "status",
            "label",
            "length",
            "length_unit",
        ],
    );
    for run in schedule.runs() {
        run.ends.iter().try_for_each(refuse_comma)?;
        let ([a, b], kbps) = (&run.ends, (run.rate.0 * 1e6) as u64);
        let is_management = run.wired.network == Network::OutOfBand;
        interfaces.row(&[&a.device, &a.port, &interface_type(&run), &kbps, &is_management]);
        interfaces.row(&[&b.device, &b.port, &interface_type(&run), &kbps, &false]);
        let (port, medium) = ("dcim.interface", run.medium.map_or("", cable_type));
        let length_m = run.cable.length_m;
        cables.row(&[
            &a.device, &port, &a.port, &b.device, &port, &b.port, &medium, &STATUS, &run.label,
            &length_m, &"m",
        ]);
    }
    Ok([interfaces, cables])
}

fn interface_type(run: &Run) -> &'static str {
    match (run.wired.is_infiniband, run.rate.0) {
        (true, 200.0) => "infiniband-hdr-4x",
        (true, 400.0) => "infiniband-ndr-4x",
        (true, 800.0) => "infiniband-xdr-4x",
        (false, 1.0) => "1000base-t",
        (false, 100.0) => "100gbase-x-qsfp28",
        (false, 200.0) => "200gbase-x-qsfp56",
        (false, 400.0) => "400gbase-x-osfp",
        (false, 800.0) => "800gbase-x-osfp",
        (false, 1600.0) => "1.6tbase-x-osfp1600",
        _ => "other",
    }
}

fn cable_type(medium: Medium) -> &'static str {
    match medium {
        Medium::TwistedPair => "cat6",
        Medium::PassiveCopper => "dac-passive",
        Medium::ActiveCopper => "dac-active",
        Medium::ActiveOptical => "aoc",
        Medium::Multimode => "mmf-om4",
        Medium::SingleMode => "smf-os2",
    }
}

fn slug(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|own| !own.is_empty()).collect();
    if words.is_empty() { "unnamed".into() } else { words.join("-") }
}

/// The files of one kind of object.
struct Import {
    kind: &'static str,
    columns: &'static [&'static str],
    files: Vec<Csv>,
    rows: usize,
}

impl Import {
    fn new(kind: &'static str, columns: &'static [&'static str]) -> Self {
        Self { kind, columns, files: Vec::new(), rows: 0 }
    }

    fn row(&mut self, cells: &[&dyn Display]) {
        if self.rows.is_multiple_of(ROWS_IN_FILE) {
            self.files.push(Csv::new(self.columns));
        }
        self.files[self.rows / ROWS_IN_FILE].row(cells);
        self.rows += 1;
    }

    fn into_files(self, step: u32) -> Vec<File> {
        let (kind, is_split) = (self.kind, self.files.len() > 1);
        let file = |(csv, part): (Csv, u32)| {
            let part = if is_split { format!("-{part:03}") } else { String::new() };
            csv.into_file(&format!("{step}-{kind}{part}.csv"))
        };
        self.files.into_iter().zip(1..).map(file).collect()
    }
}
