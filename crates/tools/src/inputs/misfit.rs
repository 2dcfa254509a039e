//! Saying why no fabric fits, and which change would make one.

use fabricalc_fabric::capacity::most_gpus;
use fabricalc_fabric::misfit::Misfit;
use fabricalc_fabric::plan::{MAX_LINKS, Plan};
use fabricalc_fabric::spec::{Layout, MAX_RADIX, Spec};
use fabricalc_model::round::divisors;
use fabricalc_model::show;

use fabricalc_kit::refusal::{Refusal, neighbours};

use super::family_misfit;

type Change<'a> = &'a dyn Fn(&mut Spec);

/// The most later sizes that a design may have.
const MOST_GROWTH: usize = 8;

pub fn check_growth(spec: &Spec) -> Result<(), Refusal> {
    if spec.grow_to.len() > MOST_GROWTH {
        let message =
            format!("{} later sizes are more than the most, {MOST_GROWTH}", spec.grow_to.len());
        return Err(Refusal::of("grow-to", message));
    }
    let sizes = [&[spec.gpus][..], &spec.grow_to].concat();
    let nodes = |gpus: u32| gpus.div_ceil(spec.gpus_per_node);
    let Some(step) = sizes.windows(2).find(|step| nodes(step[1]) <= nodes(step[0])) else {
        return Ok(());
    };
    let message = format!(
        "{} adds no node to the {} before it; a comma separates sizes here",
        show::counted(step[1], "GPU"),
        show::count(step[0])
    );
    Err(Refusal::of("grow-to", message)
        .try_values([(2 * spec.last_gpus()).to_string(), "none".into()]))
}

pub fn explain(misfit: Misfit, spec: &Spec) -> Refusal {
    let (ports, rails) = (spec.ports_per_node, spec.rails());
    match misfit {
        Misfit::UnevenPlanes => Refusal::of(
            "planes",
            format!(
                "{} planes cannot share a node's {} equally",
                spec.planes,
                show::counted(ports, "port")
            ),
        )
        .try_values(neighbours(&divisors(ports), spec.planes))
        .try_setting("nics-per-node", (ports / spec.planes).max(1) * spec.planes)
        .try_setting("nics-per-node", ports.next_multiple_of(spec.planes)),
        Misfit::SplitDomain => {
            let (gpus, node) = (spec.scale_up_gpus.unwrap_or_default(), spec.gpus_per_node);
            Refusal::of(
                "scale-up-gpus",
                format!("{gpus} GPUs is not a whole number of {node}-GPU nodes"),
            )
            .try_values([(gpus / node).max(1) * node, gpus.next_multiple_of(node)])
        }
        Misfit::LeafLargerThanRadix => Refusal::of(
            "leaf-radix",
            format!(
                "a leaf of {} ports is larger than the other switches, of {}",
                spec.leaf_ports(),
                spec.radix
            ),
        )
        .try_values(["auto"])
        .try_setting("radix", spec.leaf_ports()),
        Misfit::NoNodeLeft => Refusal::of(
            "gpus",
            format!("{} makes one node, and the fabric manager would take its place", spec.gpus),
        )
        .try_values([2 * spec.gpus_per_node])
        .try_setting("fabric-manager", "off"),
        Misfit::LeafOverfull { most_hosts } => {
            let (hosts, ratio) =
                (spec.hosts_per_leaf.unwrap_or_default(), show::ratio(spec.oversubscription));
            let message = format!(
                "{hosts} hosts and their uplinks at {ratio} do not fit a {}-port leaf",
                spec.leaf_ports()
            );
            Refusal::of("hosts-per-leaf", message)
                .try_values([most_hosts.to_string(), "auto".into()])
                .try_setting(
                    if spec.leaf_radix.is_some() { "leaf-radix" } else { "radix" },
                    2 * hosts,
                )
        }
        Misfit::SplitNode => match spec.hosts_per_leaf {
            Some(hosts) => {
                let message = format!(
                    "{hosts} ports is not a whole number of nodes, which bring {rails} each to a \
                     top-of-rack leaf"
                );
                Refusal::of("hosts-per-leaf", message)
                    .try_values([((hosts / rails).max(1) * rails).to_string(), "auto".into()])
            }
            None => {
                let message = format!(
                    "a top-of-rack leaf of {} ports cannot take a node's {rails} and uplinks",
                    spec.leaf_ports()
                );
                let input = if spec.leaf_radix.is_some() { "leaf-radix" } else { "radix" };
                Refusal::of(input, message)
                    .try_values([2 * rails, 4 * rails])
                    .try_setting("layout", "rail")
            }
        },
        Misfit::UnevenSpines { uplinks } => {
            let spines = spec.spines_per_group.unwrap_or_default();
            Refusal::of(
                "spines-per-group",
                format!("{spines} spines cannot share a leaf's {uplinks} uplinks equally"),
            )
            .try_values(neighbours(&divisors(uplinks), spines))
        }
        Misfit::UplinkRate => {
            let (uplink, port) = (spec.rate_between_switches(), spec.port_rate);
            let message = format!(
                "uplinks of {uplink} do not fit switches with {} ports of {port}",
                spec.leaf_ports()
            );
            Refusal::of("uplink-gbps", message).try_values(["auto"])
        }
        Misfit::TooManyLinks(links) => {
            let [gpus, links, most] = [spec.last_gpus().into(), links, MAX_LINKS].map(show::count);
            Refusal::of(
                size_input(spec),
                format!("{gpus} GPUs need {links} links here, more than the limit of {most}"),
            )
            .try_values(if spec.layout.is_tree() {
                most_gpus(spec, 3)
            } else {
                Some(spec.gpus / 2)
            })
            .try_setting("shape", "auto")
        }
        Misfit::TooManyGpus => too_many(spec),
        Misfit::TooFewPorts { role, for_hosts, for_switches } => {
            family_misfit::too_few_ports(spec, role, for_hosts, for_switches)
        }
        Misfit::TooManyGroups { most_groups, most_gpus } => {
            family_misfit::too_many_groups(spec, most_groups, most_gpus)
        }
        Misfit::TorusTooSmall { routers, most_gpus } => {
            family_misfit::torus_too_small(spec, routers, most_gpus)
        }
        Misfit::CannotTwist(lattice) => family_misfit::cannot_twist(spec, lattice),
        Misfit::CannotGrow => family_misfit::cannot_grow(spec),
        Misfit::NotOnChip => family_misfit::not_on_chip(),
    }
}

/// The input that holds the size that was planned for.
pub fn size_input(spec: &Spec) -> &'static str {
    if spec.grow_to.is_empty() { "gpus" } else { "grow-to" }
}

fn too_many(spec: &Spec) -> Refusal {
    let most = most_gpus(spec, 3);
    let limit = most.map_or("not even one node does".into(), |most| {
        format!("the most is {}", show::count(most))
    });
    let tiers = show::counted(spec.tiers.unwrap_or(3), "tier");
    let message = format!(
        "{} GPUs do not fit {tiers} of {}-port switches: {limit}",
        show::count(spec.last_gpus()),
        spec.radix
    );

    let fits = |change: Change| {
        let mut changed = spec.clone();
        change(&mut changed);
        Plan::new(&changed).is_ok()
    };
    let relaxations: [(&str, &str, Change); 8] = [
        ("tiers", "auto", &|spec| spec.tiers = None),
        ("max-two-tier-leaves", "auto", &|spec| spec.max_two_tier_leaves = None),
        ("leaves-per-group", "auto", &|spec| spec.leaves_per_group = None),
        ("spines-per-group", "auto", &|spec| spec.spines_per_group = None),
        ("hosts-per-leaf", "auto", &|spec| spec.hosts_per_leaf = None),
        ("leaf-radix", "auto", &|spec| spec.leaf_radix = None),
        ("uplink-gbps", "auto", &|spec| spec.uplink_rate = None),
        ("layout", "rail-only", &|spec| spec.layout = Layout::RailOnly),
    ];
    let mut fixes: Vec<(&str, String)> = relaxations
        .iter()
        .filter(|(_, _, change)| fits(change))
        .map(|&(input, value, _)| (input, value.into()))
        .collect();
    let mut common_radices = [8, 16, 32, 40, 64, 128, 144, 256, 512, MAX_RADIX].into_iter();
    let radix =
        common_radices.find(|&radix| radix > spec.radix && fits(&|spec| spec.radix = radix));
    // A larger switch comes before a different layout, which changes what the fabric can do.
    let before_layout = fixes.iter().take_while(|(input, _)| *input != "layout").count();
    fixes.splice(before_layout..before_layout, radix.map(|radix| ("radix", radix.to_string())));
    let refusal = Refusal::of(size_input(spec), message).try_values(most);
    fixes
        .into_iter()
        .take(3)
        .fold(refusal, |refusal, (input, value)| refusal.try_setting(input, value))
}
