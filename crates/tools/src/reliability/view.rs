//! How the cost of failures is shown: the run, its causes, what would help, and what to stock.

use fabricalc_cluster::reliability::outlook::{Outlook, Rates, Spares};
use fabricalc_cluster::reliability::slowing::Slowing;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, NONE, Table, View};
use fabricalc_model::reliability::MONTH_S;
use fabricalc_model::round;
use fabricalc_model::show::{self, duration, percent};

use super::answer::{Input, Reliability};
use super::pictures;
use crate::inputs::cluster::{hardware_line, show_in_use};

/// A step that lengthens by less than this is not noticed.
const UNNOTICED: f64 = 5e-5;

pub fn present(answer: &Reliability, input: &Input, view: &mut View) {
    headline(answer, view);
    view.start_tab("Stops");
    if let Some(run) = &answer.run {
        let caption = format!(
            "The first {} stops of a seeded run. Over all its {} it keeps {} of its time, and the formulas give {}.",
            run.first_stretches.len(),
            show::counted(run.stops, "stop"),
            percent(run.goodput),
            percent(answer.outlook.goodput)
        );
        view.drawing("A simulated run", &|sheet| pictures::run(run, sheet))
            .caption(caption)
            .input("seed");
    }
    view.table("Stops by cause", causes(answer));
    if let Some(interval_s) = answer.outlook.interval_s.filter(|&own| own > 0.0) {
        view.chart("Goodput against the checkpoint interval", || {
            pictures::intervals(answer, interval_s)
        });
    }
    view.table("How far published rates differ", range(answer))
        .caption("The sources count different events, on other machines. Your own rates are better than any of these.");
    view.start_tab("Parts");
    let job = &answer.job;
    view.table("What one failure does", parts(answer)).caption(format!(
        "A part stops the job if its loss cuts off an endpoint whose GPU cannot fail over. For the \
         others, one of each kind is failed and the training job (TP {} × CP {} × PP {} × DP {}) is timed again.",
        job.tp, job.cp, job.pp, job.dp
    ));
    view.start_tab("What would help");
    view.table("Each change on its own", remedies(answer)).caption(
        "The worth is that of the GPU-hours gained, with spare nodes' own counted. It leaves out \
         what the change costs to buy: Choose and Compare count that.",
    );
    view.start_tab("Spares");
    view.table("What to stock", spares(&answer.spares, input))
        .caption(format!(
            "With {} confidence, for steady running. Add 1 to 2% of cables and modules for \
             installation. The whole job waits for a node, so more of those may pay: see What would help.",
            percent(input.purchase.stock.confidence)
        ))

        .open("Put spares by these rates on the bill", "size", &[("spares-by", "failures".into())]);
}

fn headline(answer: &Reliability, view: &mut View) {
    let (outlook, hardware) = (&answer.outlook, answer.design.hardware());
    view.hardware = hardware_line(&hardware);
    show_in_use(&answer.design, view);
    let stops = outlook
        .job
        .map_or("never stops".into(), |job| format!("stops every {}", duration(job.mtbf_s)));
    view.sentence = format!(
        "A job on {} {stops} and keeps {} of its time.",
        show::counted(hardware.gpus(), "GPU"),
        percent(outlook.goodput)
    );
    let (lost, to_network) = (answer.lost_share(), answer.networks_share());
    let [all, networks] =
        [lost, to_network].map(|share| show::rough_dollars(answer.dollars(share).0));
    if lost > 0.0 {
        view.say(&format!(
            "The rest is worth {all} a month, and the network causes {networks} of that."
        ));
    }
    let between = outlook.job.map_or(NONE.into(), |job| duration(job.mtbf_s));
    view.key_figure(
        "Between stops",
        between,
        format!("{} a month", a_month(outlook.stops.all())),
        Basis::Modelled,
    );
    let interval = outlook.interval_s.map_or(NONE.into(), duration);
    let whose = if answer.risks.recovery.interval_s.is_some() {
        "as you set it"
    } else {
        "the best interval"
    };
    view.uses("interval-s", &interval);
    view.key_figure("Checkpoint every", interval, whose.into(), Basis::Modelled);
    let [high, low] = answer.range().map(|own| show::rough_percent(own.goodput));
    let range = if low == high { low } else { format!("{low} to {high}") };
    view.key_figure(
        "Goodput",
        percent(outlook.goodput),
        format!("{range} at published rates"),
        Basis::Modelled,
    );
    view.key_figure(
        "Lost a month",
        all,
        format!("{} GPU-hours", show::rough(answer.gpu_hours(lost))),
        Basis::Modelled,
    );
    let share = if lost > 0.0 { percent(to_network / lost) } else { NONE.into() };
    view.key_figure(
        "The network's share",
        share,
        format!("{} stops a month", a_month(outlook.stops.network())),
        Basis::Modelled,
    );
}

fn a_month(rate: f64) -> String {
    match rate * MONTH_S {
        often if often > 0.0 && often < 0.001 => "<0.001".into(),
        often => show::rough(often),
    }
}

fn causes(Reliability { outlook, .. }: &Reliability) -> Table {
    let (stops, mut table) = (outlook.stops, Table::new(&["Cause", "Stops a month", "Share"]));
    let causes = [
        ("Nodes and their software", stops.nodes),
        ("Links", stops.links),
        ("Switches", stops.switches),
        ("Flaps that outlast NCCL's retries", stops.flaps),
        ("Both of a GPU's planes at once", stops.second_faults),
    ];
    for (cause, rate) in causes.into_iter().filter(|&(_, rate)| rate > 0.0) {
        table.row([cause.into(), a_month(rate), percent(rate / stops.all())]);
    }
    table.row(["All".into(), a_month(stops.all()), String::new()]).stands_out = true;
    table
}

fn range(answer: &Reliability) -> Table {
    let mut table =
        Table::new(&["Rates", "Nodes", "Link FIT", "Switch FIT", "Stops a month", "Goodput"]);
    let (Rates { node_failures, link_fit, switch_fit, .. }, [least, most]) =
        (answer.risks.rates, answer.range());
    let rows: [(&str, [f64; 3], &Outlook); 3] = [
        ("Least", Rates::PUBLISHED[0], &least),
        ("Yours", [node_failures, link_fit, switch_fit], &answer.outlook),
        ("Most", Rates::PUBLISHED[1], &most),
    ];
    for (whose, rates, outlook) in rows {
        let [nodes, links, switches] = rates.map(show::number);
        table
            .row([
                whose.into(),
                nodes,
                links,
                switches,
                a_month(outlook.stops.all()),
                percent(outlook.goodput),
            ])
            .stands_out = whose == "Yours";
    }
    table
}

fn parts(answer: &Reliability) -> Table {
    let mut table = Table::new(&["Part", "Count", "Copper", "Failures a month", "One failure"]);
    for Slowing { kind, longer_by, .. } in &answer.slowings {
        let repair = duration(answer.risks.recovery.repair_s(kind.part));
        let effect = match longer_by {
            _ if kind.stops_job => "Stops the job".into(),
            None => "Routed round; too large to time".into(),
            Some(share) if *share < UNNOTICED => "Does nothing to this job".into(),
            Some(share) => format!("Adds {} to the step for {repair}", percent(*share)),
        };
        let copper = if kind.part.is_link() { show::count(kind.copper) } else { NONE.into() };
        let failures = a_month(answer.risks.rates.failures(kind));
        table
            .row([kind.part.label(), show::count(kind.count), copper, failures, effect])
            .stands_out = kind.stops_job;
    }
    table
}

fn remedies(answer: &Reliability) -> Table {
    let mut table = Table::new(&["Change", "Stops a month", "Goodput", "Worth a month"]);
    let now = &answer.outlook;
    let as_it_is = if answer.risks.recovery.spare_nodes.is_some() {
        "As it is"
    } else {
        "As it is, if the best stock of nodes never ran out"
    };
    table
        .row([as_it_is.into(), a_month(now.stops.all()), percent(now.goodput), String::new()])
        .stands_out = true;
    for remedy in &answer.remedies {
        let idle = remedy.more_nodes / f64::from(answer.census.nodes);
        let worth = answer.dollars(remedy.outlook.goodput - now.goodput - idle).0.round();
        let worth =
            format!("{}{}", if worth < 0.0 { "−" } else { "+" }, show::rough_dollars(worth.abs()));
        table.row([
            remedy.change.clone(),
            a_month(remedy.outlook.stops.all()),
            percent(remedy.outlook.goodput),
            worth,
        ]);
    }
    table
}

fn spares(spares: &Spares, input: &Input) -> Table {
    let flat = input.purchase.parts.spares_percent;
    let mut table = Table::new(&[
        "Part",
        "Installed",
        "Days to replace",
        "Expected to fail",
        "Spares",
        &format!("A flat {}%", show::number(flat)),
    ]);
    let lead_days = input.purchase.stock.lead_days;
    let rows = [
        ("Links", spares.links, lead_days),
        ("Switches", spares.switches, lead_days),
        ("Nodes", spares.nodes, input.risks.node_repair_days),
    ];
    for (part, own, days) in rows.into_iter().filter(|row| row.1.installed > 0) {
        let flat = show::number(round::ceil(f64::from(own.installed) * flat / 100.0));
        table.row([
            part.into(),
            show::count(own.installed),
            show::number(days),
            show::rough(own.demand),
            show::count(own.spares),
            flat,
        ]);
    }
    table
}
