//! Saying why an order cannot be made, and which change would make one.

use fabricalc_fabric::spec::Spec;
use fabricalc_kit::refusal::{Fix, Refusal};
use fabricalc_model::show;
use fabricalc_ordering::brief::{Brief, Ports, Unmet};
use fabricalc_ordering::site::MOST_LINKS;

pub fn explain(
    unmet: Unmet,
    spec: &Spec,
    Brief { hall, others, has_floor, .. }: &Brief,
) -> Refusal {
    let no_switch = |input: &str, ports: Option<Ports>| {
        let rate = ports.map(|own| own.rate).unwrap_or_default();
        let message = format!("no switch in the price list makes a network of this size at {rate}");
        Refusal::of(input, message).try_values([200, 400]).try_setting("other-networks", "off")
    };
    match unmet {
        Unmet::TooHot(what, power) => {
            let limit = show::exact(hall.rack_power.0 / 1000.0);
            Refusal::of(
                "rack-kw",
                format!("a rack of {limit} kW cannot hold {what}, which draws {power}"),
            )
            .try_values([(power.0 / 1000.0).ceil()])
        }
        Unmet::TooTall(what, height) => {
            let limit = show::counted(hall.rack_units, "unit");
            Refusal::of(
                "rack-units",
                format!("a rack of {limit} cannot hold {what}, which takes {height}"),
            )
            .try_values([height])
            .try_setting("floor", "off")
        }
        Unmet::NoStorageSwitch => no_switch("storage-gbps", others.map(|own| own.storage_ports)),
        Unmet::NoInBandSwitch => no_switch("in-band-gbps", others.map(|own| own.in_band_ports)),
        Unmet::NoManagementSwitch => Refusal::of(
            "prices",
            "every management switch is set to none, and one is needed".into(),
        )
        .try_setting("other-networks", "off"),
        Unmet::StorageTooFast(most) => {
            let asked = others.map(|own| own.storage_rate).unwrap_or_default();
            let message =
                format!("{asked} is more than the {most} that the nodes' storage ports can read");
            Refusal::of("storage-gbs", message)
                .try_values([most.0.floor().to_string(), "auto".into()])
        }
        Unmet::TooManyLinks(links) => {
            let [gpus, links, most] = [spec.last_gpus().into(), links, MOST_LINKS].map(show::count);
            let message =
                format!("{gpus} GPUs need {links} links here, and at most {most} are laid out");
            let mut refusal =
                Refusal::of(if *has_floor { "floor" } else { "other-networks" }, message);
            let off = ["floor", "other-networks"].map(|input| (input.to_owned(), "off".to_owned()));
            refusal.fixes.push(Fix(off.into()));
            refusal
        }
    }
}
