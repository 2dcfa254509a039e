//! The catalogue's systems and models as presets: the inputs that each row fills in.

use std::sync::LazyLock;

use fabricalc_catalogue::models::{self, Model};
use fabricalc_catalogue::systems::{self, System};
use fabricalc_kit::field::Preset;
use fabricalc_model::choice::Choice;

/// The model whose shape the inputs have by default.
const DEFAULT_MODEL: &str = "llama3-70b";

pub static SYSTEMS: LazyLock<Vec<Preset>> =
    LazyLock::new(|| systems::SYSTEMS.iter().map(system).collect());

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
    let System { name, label, node, switch, optic, note, source, .. } = *system;
    let mut values = vec![
        ("layout", system.layout.name().to_owned()),
        ("network", system.transport.name().to_owned()),
        ("planes", system.planes.to_string()),
        ("gpu", node.gpu.to_owned()),
        ("gpus-per-node", node.gpus.to_string()),
        ("nics-per-node", node.ports.to_string()),
        ("node-ports-per-cage", node.ports_per_cage.to_string()),
        ("radix", switch.ports.to_string()),
        ("port-gbps", switch.port_rate.0.to_string()),
        ("ports-per-cage", switch.ports_per_cage.to_string()),
    ];
    values.extend(node.scale_up_gpus.map(|gpus| ("scale-up-gpus", gpus.to_string())));
    values.extend(switch.rack_units.map(|units| ("switch-rack-units", units.to_string())));
    values.extend(switch.power.map(|power| ("switch-watts", power.0.to_string())));
    values.extend(optic.map(|optic| ("transceiver-watts", optic.power.0.to_string())));
    values.extend(system.rules.iter().map(|&(key, text)| (key, text.to_owned())));
    Preset { name, label, values, note, source }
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
