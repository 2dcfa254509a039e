//! Saying why no dragonfly or torus fits, and which is the nearest that would.

use fabricalc_fabric::blueprint::Blueprint;
use fabricalc_fabric::device::Role;
use fabricalc_fabric::lattice::{LONGEST_SIDE, Lattice};
use fabricalc_fabric::spec::{Layout, Spec};
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::show;

/// The inputs that shape a dragonfly or a torus, each with its value if it was given.
fn shaping(spec: &Spec) -> [(&'static str, Option<u32>); 5] {
    let of_dragonfly = |given: Option<u32>| given.filter(|_| spec.layout != Layout::Torus);
    [
        ("parallel-links", spec.parallel_links),
        ("global-ports", of_dragonfly(spec.global_ports)),
        ("leaves-per-group", of_dragonfly(spec.leaves_per_group)),
        (
            "spines-per-group",
            spec.spines_per_group.filter(|_| spec.layout == Layout::DragonflyPlus),
        ),
        ("hosts-per-leaf", spec.hosts_per_leaf),
    ]
}

/// Also offers to leave each of those to the planner.
fn or_unshaped(refusal: Refusal, spec: &Spec) -> Refusal {
    let given = shaping(spec).into_iter().filter(|(_, value)| value.is_some());
    given.fold(refusal, |refusal, (input, _)| refusal.try_setting(input, "auto"))
}

pub fn too_few_ports(spec: &Spec, role: Role, for_hosts: u32, for_switches: u32) -> Refusal {
    let input =
        if role == Role::Leaf && spec.leaf_radix.is_some() { "leaf-radix" } else { "radix" };
    let needed = for_hosts.saturating_add(for_switches);
    let message = format!(
        "a {} of {} ports cannot take the {} that it needs: {for_hosts} for hosts and {} for other \
         switches",
        role.name(),
        spec.ports_of(role),
        show::count(needed),
        show::count(for_switches),
    );
    or_unshaped(Refusal::of(input, message).try_values([needed]), spec)
        .try_setting("uplink-gbps", "auto")
}

pub fn too_many_groups(spec: &Spec, most_groups: u32, most_gpus: u32) -> Refusal {
    let message = format!(
        "{} GPUs do not fit this dragonfly, whose global ports join {}: the most is {}",
        show::count(spec.gpus),
        show::counted(most_groups, "group"),
        show::count(most_gpus)
    );
    or_unshaped(Refusal::of("gpus", message).try_values([most_gpus]), spec)
        .try_setting("core-oversubscription", 1)
        .try_setting("radix", 2 * spec.radix)
}

pub fn torus_too_small(spec: &Spec, routers: u32, most_gpus: u32) -> Refusal {
    let (gpus, needed) = (show::count(spec.gpus), show::counted(routers, "router"));
    let Some(sides) = spec.shape else {
        let message = format!("{gpus} GPUs need {needed}, and no side may pass {LONGEST_SIDE}");
        return Refusal::of("gpus", message).try_values([most_gpus]);
    };
    let lattice = Lattice { sides, is_twisted: spec.is_twisted };
    let message =
        format!("{lattice} has {}, and {gpus} GPUs need {needed}", show::count(lattice.places()));
    Refusal::of("shape", message)
        .try_values(Lattice::holding(routers, spec.is_twisted))
        .try_setting("gpus", most_gpus)
}

pub fn cannot_twist(spec: &Spec, lattice: Lattice) -> Refusal {
    let nearest = match Blueprint::new(&Spec { shape: None, ..spec.clone() }) {
        Ok(Blueprint::Torus(torus)) => Some(torus.lattice),
        _ => None,
    };
    let message =
        format!("{lattice} cannot be twisted, which takes k×k×2k or k×2k×2k with k at least 2");
    Refusal::of("shape", message).try_values(nearest).try_setting("twist", "off")
}

pub fn cannot_grow(spec: &Spec) -> Refusal {
    let last = spec.last_gpus();
    let message =
        format!("only a fat-tree is built in phases, so this cannot grow to {}", show::count(last));
    Refusal::of("grow-to", message).try_values(["none"]).try_setting("layout", "rail")
}

pub fn not_on_chip() -> Refusal {
    let message = "on needs a torus with one host port on each router, and no fabric manager";
    Refusal::of("on-chip", message.into())
        .try_values(["off"])
        .try_setting("layout", "torus")
        .try_setting("hosts-per-leaf", 1)
        .try_setting("fabric-manager", "off")
}
