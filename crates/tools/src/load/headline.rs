//! The sentence and the key figures of a load. What has stopped or is cut off comes before how well
//! the rest does.

use fabricalc_cluster::load::demand::Demand;
use fabricalc_cluster::load::failures::paths_left;
use fabricalc_cluster::load::hashing::Hashed;
use fabricalc_cluster::load::outcome::Outcome;
use fabricalc_cluster::routing::Routing;
use fabricalc_fabric::load::router::Router;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{NONE, View};
use fabricalc_model::show;

use super::input::Pattern;
use crate::fabric::subject::Subject;

pub fn present(
    subject: &Subject,
    demand: &Demand,
    routing: Routing,
    load: &Outcome,
    pattern: Pattern,
    view: &mut View,
) {
    subject.introduce(view);
    view.sentence = sentence(subject, load, pattern);
    if let Some(hashed) = load.hashed.as_ref().filter(|_| load.cut_transfers == 0) {
        view.say(&spread(hashed));
    }
    present_throughput(subject, demand, routing, load, view);

    let (busiest, named) = load.bottleneck.as_ref().map_or((NONE.into(), String::new()), |link| {
        (show::percent(link.utilisation), format!("offered, {} to {}", link.from, link.to))
    });
    view.key_figure("Busiest link", busiest, named, Basis::Modelled);
    let all = format!("of {}", show::counted(endpoints(subject), "endpoint"));
    view.key_figure("Stranded", show::count(load.stranded), all, Basis::Exact);
    if let Some(left) = subject.before().and_then(|before| paths_left(&before, &subject.fabric())) {
        let longer =
            if left.link_paths == 0 && left.is_joined { "; longer ones remain" } else { "" };
        let note = format!(
            "of {}, {} to {}{longer}",
            show::count(left.link_paths_before),
            left.from,
            left.to
        );
        view.key_figure("Paths left", show::count(left.link_paths), note, Basis::Exact);
    }
}

fn sentence(subject: &Subject, load: &Outcome, pattern: Pattern) -> String {
    let traffic = match pattern {
        Pattern::Uniform => "Uniform traffic",
        Pattern::Permutation => "A permutation",
        Pattern::Ring => "The ring",
        Pattern::AllToAll => "An all-to-all",
        Pattern::Incast => "Each sender of the incast",
        Pattern::Shift => "A shift",
        Pattern::Tornado => "A tornado",
        Pattern::Train => "The training job",
    };
    let failed = match &subject.failures[..] {
        [] => String::new(),
        [only] => format!(" with {} failed", subject.graph().spell(*only)),
        all => format!(" with {} failed", show::counted(all.len() as u64, "part")),
    };
    if load.cut_transfers > 0 {
        let cut = show::counted(load.cut_transfers, "transfer");
        return format!("{traffic} stops{failed}: there is no path for {cut}.");
    }
    let (throughput, all) = (show::percent(load.throughput), endpoints(subject));
    // Traffic between GPUs crosses rails inside a node, whereas that between endpoints cannot.
    let is_between_endpoints = matches!(
        pattern,
        Pattern::Uniform
            | Pattern::Permutation
            | Pattern::Incast
            | Pattern::Shift
            | Pattern::Tornado
    );
    let is_by_rail = is_between_endpoints && subject.graph().groups.is_rail_only();
    let within = if is_by_rail { " within each rail" } else { "" };
    let gets = match &load.bottleneck {
        None if load.throughput > 0.0 => "does not cross the fabric".to_owned(),
        None => "gets nothing through".to_owned(),
        Some(_) => format!("gets {throughput} of line rate{within}"),
    };
    let limit =
        load.bottleneck.as_ref().filter(|_| load.throughput < 1.0).map_or(String::new(), |link| {
            format!(", limited by the link from {} to {}", link.from, link.to)
        });
    if load.stranded == 0 {
        return format!("{traffic} {gets}{failed}{limit}.");
    }
    format!(
        "{} of {} {} cut off{failed}. Among the rest, {} {gets}{limit}.",
        show::count(load.stranded),
        show::counted(all, "endpoint"),
        if load.stranded == 1 { "is" } else { "are" },
        traffic.to_lowercase()
    )
}

fn spread(hashed: &Hashed) -> String {
    let seeds = &hashed.seeds;
    let [least, most] =
        [seeds[0], seeds[seeds.len() - 1]].map(|seeded| show::percent(seeded.throughput_fraction));
    format!(
        "Over {} that is {least} to {most}, and max-min fair rates deliver {} in all.",
        show::counted(seeds.len() as u64, "hashing"),
        show::percent(hashed.median().fair_fraction)
    )
}

fn present_throughput(
    subject: &Subject,
    demand: &Demand,
    routing: Routing,
    load: &Outcome,
    view: &mut View,
) {
    let throughput = show::percent(load.throughput);
    let (value, note) = if load.cut_transfers > 0 {
        ("stopped".into(), "until the parts are restored".into())
    } else if load.stranded > 0 {
        let note = format!("over all endpoints; {throughput} for those still joined");
        (show::percent(load.traffic_left), note)
    } else if let Some(ideal) = load.ideal_throughput.filter(|_| load.hashed.is_some()) {
        (throughput, format!("{} with ideal routing", show::percent(ideal)))
    } else if let Some(healthy) = subject.before() {
        // This is a second run of the engine, which a script can ask for by leaving out `fail`.
        let before =
            demand.spread_throughput(&subject.cluster, &Router::new(&healthy), routing.spreading());
        (throughput, format!("{} before the failures", show::percent(before)))
    } else {
        (throughput, "of line rate".into())
    };
    view.key_figure("Throughput", value, note, Basis::Modelled);
}

fn endpoints(subject: &Subject) -> u64 {
    subject.graph().endpoints().len() as u64
}
