//! The catalogue's systems and models as presets: the inputs that each row fills in.

use std::sync::LazyLock;

use fabricalc_catalogue::models::{self, Model};
use fabricalc_catalogue::part::{Kind, Part};
use fabricalc_catalogue::switches;
use fabricalc_catalogue::systems::{self, Switch, System};
use fabricalc_kit::field::Preset;
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::Transport;
use fabricalc_model::units::Gbps;

/// The model whose shape the inputs have by default.
const DEFAULT_MODEL: &str = "llama3-70b";

const ASSUMED_PORTS_PER_CAGE: u32 = 2;

pub static SYSTEMS: LazyLock<Vec<Preset>> =
    LazyLock::new(|| systems::SYSTEMS.iter().map(system).collect());

/// The switches that a compute fabric can be made of, each with its name as an input's value.
pub static FABRIC_SWITCHES: LazyLock<Vec<(String, &Part)>> = LazyLock::new(|| {
    let for_fabrics =
        switches::SWITCHES.iter().filter(|switch| switch.kind != Kind::ManagementSwitch);
    for_fabrics.map(|switch| (switch.name.to_lowercase(), switch)).collect()
});

pub static SWITCHES: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let preset = |(name, switch): &'static (String, &'static Part)| {
        let (network, note) = match switch.kind {
            Kind::InfinibandSwitch => (Transport::InfiniBand, "An InfiniBand switch."),
            _ => (Transport::Roce, "An Ethernet switch."),
        };
        let mut values = switch_values(switch);
        values.push(("network", network.name().to_owned()));
        let source = switch.source.split(';').next().unwrap_or_default();
        Preset { name, label: &switch.name, values, note, source }
    };
    FABRIC_SWITCHES.iter().map(preset).collect()
});

pub static MODELS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let default = models::MODELS
        .iter()
        .find(|model| model.name == DEFAULT_MODEL)
        .expect("it is in the catalogue");
    let custom = Preset {
        name: "custom",
        label: "Custom",
        values: Vec::new(),
        note: "Set it under Model shape, starting from Llama 3 70B.",
        source: default.source,
    };
    models::MODELS.iter().map(|row| model(row, default)).chain([custom]).collect()
});

fn system(system: &System) -> Preset {
    let System { name, label, node, note, source, .. } = *system;
    let mut values = vec![
        ("layout", system.layout.name().to_owned()),
        ("network", system.transport.name().to_owned()),
        ("planes", system.planes.to_string()),
        ("gpu", node.gpu.to_owned()),
        ("gpus-per-node", node.gpus.to_string()),
        ("nics-per-node", node.ports.to_string()),
        ("node-ports-per-cage", node.ports_per_cage.to_string()),
    ];
    values.extend(node.scale_up_gpus.map(|gpus| ("scale-up-gpus", gpus.to_string())));
    values.extend(match system.switch {
        Switch::Model(name) => {
            switch_values(switches::named(name).expect("it is in the catalogue"))
        }
        Switch::Assumed(ports, rate) => ports_values(ports, rate, ASSUMED_PORTS_PER_CAGE),
    });
    values.extend(system.rules.iter().map(|&(key, text)| (key, text.to_owned())));
    Preset { name, label, values, note, source }
}

fn switch_values(switch: &Part) -> Vec<(&'static str, String)> {
    let mut values = ports_values(switch.ports, switch.rate, switch.ports / switch.cages);
    values.push(("switch-rack-units", switch.rack_units.to_string()));
    values
}

fn ports_values(ports: u32, rate: Gbps, per_cage: u32) -> Vec<(&'static str, String)> {
    vec![
        ("radix", ports.to_string()),
        ("port-gbps", rate.0.to_string()),
        ("ports-per-cage", per_cage.to_string()),
    ]
}

/// Its main sizes, and whatever else differs from the defaults, which keeps links short.
fn model(model: &Model, default: &Model) -> Preset {
    let (shape, usual) = (model.shape, default.shape);
    let mut numbers = vec![
        ("layers", shape.layers),
        ("hidden", shape.hidden),
        ("heads", shape.heads),
        ("ffn", shape.ffn),
    ];
    let mut unusual = vec![
        ("kv-heads", shape.kv_heads, usual.kv_heads),
        ("head-size", shape.head_size, usual.head_size),
        ("vocabulary", shape.vocabulary, usual.vocabulary),
        ("sequence", model.sequence, default.sequence),
    ];
    numbers.extend(shape.latent.map(|latent| ("kv-latent", latent.kv)));
    if let Some(experts) = shape.experts {
        numbers.extend([("experts", experts.count), ("experts-per-token", experts.per_token)]);
        unusual.extend([
            ("shared-experts", experts.shared, 0),
            ("expert-ffn", experts.ffn, shape.ffn),
            ("dense-layers", experts.dense_layers, 0),
        ]);
    }
    numbers.extend(
        unusual.into_iter().filter(|(_, own, usual)| own != usual).map(|(key, own, _)| (key, own)),
    );
    let mut values: Vec<_> =
        numbers.into_iter().map(|(key, number)| (key, number.to_string())).collect();
    if !shape.is_gated {
        values.push(("gated", "off".into()));
    }
    Preset { name: model.name, label: model.label, values, note: model.note, source: model.source }
}
