//! Choosing a fabric's switches by their model.

use std::sync::LazyLock;

use fabricalc_catalogue::part::{Kind, Part};
use fabricalc_catalogue::switches;
use fabricalc_cluster::description::Description;
use fabricalc_fabric::device::Role;
use fabricalc_kit::field::{Accepts, Field};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::values::Values;
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::Transport;
use fabricalc_model::show;
use fabricalc_model::units::Gbps;

use super::presets::FABRIC_SWITCHES;

static MODELS: LazyLock<Vec<(&'static str, &'static str)>> = LazyLock::new(|| {
    FABRIC_SWITCHES.iter().map(|(name, switch)| (name.as_str(), &*switch.name)).collect()
});

pub fn tier_field(label: &'static str) -> Field {
    Field::new(label, Accepts::Choice(&MODELS), "same").optional()
}

/// The ports of the chosen model, where they run at another rate than its usual one.
pub fn split_radix(values: &Values) -> Option<f64> {
    let switch = switches::named(&values.get::<String>("switch_model")?)?;
    let rate = values.get("port_gbps").filter(|&rate| rate != switch.rate)?;
    switch.ports_at(rate).map(f64::from)
}

pub fn kind_for(transport: Transport) -> Kind {
    if transport == Transport::InfiniBand { Kind::InfinibandSwitch } else { Kind::EthernetSwitch }
}

/// Refuses a model that is asked to be what it is not.
pub fn check_models(description: &Description) -> Result<(), Refusal> {
    let inputs = [("leaf-model", "same"), ("switch-model", "auto"), ("core-model", "same")];
    let tiers = description.switch_models.into_iter().zip(Role::SWITCHES).zip(inputs);
    for ((model, role), (input, unset)) in tiers {
        if let Some(model) = model {
            check_model(model, role, input, description)
                .map_err(|refusal| refusal.try_setting(input, unset))?;
        }
    }
    Ok(())
}

fn check_model(
    model: &Part,
    role: Role,
    input: &str,
    description: &Description,
) -> Result<(), Refusal> {
    let (name, spec) = (&model.name, &description.spec);
    let (rate, asked) = (spec.port_rate, spec.ports_of(role));
    if model.kind != kind_for(description.transport) {
        let (kind, network) = (model.kind.label(), description.transport.label());
        return Err(Refusal::of(
            input,
            format!("the {name} is an {kind}, and the network is {network}"),
        ));
    }
    let no_such_rate = |rate: Gbps| {
        let rates: Vec<String> = model.all_splits().map(|(_, rate)| rate.to_string()).collect();
        let message = format!("the {name}'s ports run at {}, not {rate}", show::list(&rates, "or"));
        Refusal::of(input, message)
    };
    let Some(ports) = model.ports_at(rate) else {
        return Err(no_such_rate(rate).try_setting("port-gbps", model.rate.0));
    };
    if let Some(rate) = spec.uplink_rate.filter(|&rate| model.ports_at(rate).is_none()) {
        return Err(no_such_rate(rate).try_setting("uplink-gbps", "auto"));
    }
    if asked > ports {
        let ports_input = if role == Role::Leaf { "leaf-radix" } else { "radix" };
        let message = format!("the {name} has {ports} ports of {rate}, not {asked}");
        Err(Refusal::of(ports_input, message).try_values([ports]))
    } else if role == Role::Leaf && asked > spec.radix {
        let message = format!("the {name} has {asked} ports, more than the spines' {}", spec.radix);
        Err(Refusal::of(input, message).try_setting("switch-model", name.to_lowercase()))
    } else {
        Ok(())
    }
}
