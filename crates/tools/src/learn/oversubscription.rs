//! `oversubscription`: the cliff that a small test never sees.

use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_model::oversubscription::{Leaf, Verdict};
use fabricalc_model::read::Unit;
use fabricalc_model::show;

use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Slider};
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::values::Values;
use fabricalc_kit::view::{Annotate, Content, Table, View};

use super::funnels::{Funnel, Side};

const MOST_PORTS: u32 = 4096;

inputs! {
    pub struct Input {
        /// Hosts that send across the uplinks at once.
        senders: u32 = Field::count("Senders", 1, MOST_PORTS, "17")
            .sliding(Slider::Depending(sender_stops)),
        /// Hosts on the leaf.
        hosts_per_leaf: u32 = Field::count("Hosts per leaf", 1, MOST_PORTS, "32")
            .sliding(Slider::Depending(host_stops)),
        /// The leaf's links to spines.
        uplinks: u32 = Field::count("Uplinks", 1, MOST_PORTS, "16").steps(1.0, 64.0, 1.0),
        /// The share of a host's traffic that stays on the leaf, below 1.
        local_fraction: f64 =
            Field::number("Local share", Unit::Fraction, 0.0, 0.9999, "0").steps(0.0, 0.95, 0.05),
        /// The rate of a host's link.
        host_gbs: f64 = Field::rate("Host rate", "50"),
        /// The rate of an uplink.
        uplink_gbs: f64 = Field::rate("Uplink rate", "50"),
    }
}

/// The inputs of `load` for two such leaves, each sending to the other, if the designer can wire them.
fn as_designed(input: &Input) -> Option<Vec<(&'static str, String)>> {
    let (hosts, uplinks) = (input.hosts_per_leaf, input.uplinks);
    let is_plain = input.host_gbs == input.uplink_gbs && input.local_fraction == 0.0;
    let counts = [
        ("gpus", 2 * hosts),
        ("gpus-per-node", 1),
        ("nics-per-node", 1),
        ("radix", hosts + uplinks),
        ("tiers", 2),
        ("hosts-per-leaf", hosts),
    ];
    let mut inputs = counts.map(|(key, count)| (key, count.to_string())).to_vec();
    let ratio = f64::from(hosts) / f64::from(uplinks);
    inputs.extend([("oversubscription", ratio.to_string()), ("pattern", "shift".into())]);
    (is_plain && (1.0..=16.0).contains(&ratio) && (4..=512).contains(&(hosts + uplinks)))
        .then_some(inputs)
}

fn sender_stops(values: &Values) -> Vec<f64> {
    (1..=values.get::<u32>("hosts_per_leaf").unwrap_or(1)).map(f64::from).collect()
}

fn host_stops(values: &Values) -> Vec<f64> {
    (values.get::<u32>("senders").unwrap_or(1)..=128).map(f64::from).collect()
}

pub struct Oversubscription {
    per_host_gbs: f64,
    saturation_point: u64,
    bisection_fraction: f64,
    verdict: Verdict,
    /// The fewest senders that show the cliff, if the leaf has that many hosts.
    smallest_test_senders: Option<u32>,
    leaf: Leaf,
}

impl Tool for Oversubscription {
    type Input = Input;

    const ABOUT: About = About {
        name: "oversubscription",
        title: "Oversubscription",
        question: Question::Learn,
        summary: "How many hosts can send before each gets less?",
        examples: &[
            "--senders 32",
            "--hosts-per-leaf 48 --uplinks 12 --senders 40 --local-fraction 70%",
        ],
        files: None,
        codes: &[],
    };

    fn run(input: &Input, _: &mut Context) -> Result<Self, Refusal> {
        let Input { senders, hosts_per_leaf: hosts, uplinks, local_fraction, host_gbs, uplink_gbs } =
            *input;
        if senders > hosts {
            let refusal = Refusal::of(
                "senders",
                format!("{senders} is more than the leaf's {}", show::counted(hosts, "host")),
            );
            return Err(refusal.try_values([hosts]).try_setting("hosts-per-leaf", senders));
        }
        let leaf = Leaf { hosts, uplinks, host_gbs, uplink_gbs, local_fraction };
        Ok(Self {
            per_host_gbs: leaf.per_host_gbs(senders),
            saturation_point: leaf.saturation_point(),
            bisection_fraction: leaf.bisection_fraction(),
            verdict: leaf.verdict(senders),
            smallest_test_senders: (leaf.saturation_point() < hosts.into())
                .then(|| leaf.saturation_point() as u32 + 1),
            leaf,
        })
    }

    fn results(&self) -> Results {
        Results::default()
            .modelled("per_host_gbs", self.per_host_gbs)
            .modelled("saturation_point", self.saturation_point)
            .exact("bisection_fraction", self.bisection_fraction)
            .modelled("verdict", self.verdict)
            .modelled("smallest_test_senders", self.smallest_test_senders)
    }

    fn present(&self, input: &Input, view: &mut View) {
        let (leaf, senders) = (&self.leaf, show::counted(input.senders, "sender"));
        let [got, offered, capacity] =
            [self.per_host_gbs, leaf.offered_gbs(), leaf.capacity_gbs()].map(show::gbs);
        let limit = show::counted(self.saturation_point, "sender");
        view.sentence = match self.verdict {
            Verdict::NonBlocking => {
                format!(
                    "Non-blocking: the uplinks can carry every host at once, so each gets its \
                     full {got}."
                )
            }
            Verdict::Safe => format!(
                "Safe for now: with {senders} each gets its full {got}, because the uplinks carry \
                 up to {limit}."
            ),
            Verdict::Exposed => format!(
                "Exposed: with {senders} each gets {got} of the {offered} it offers, because the \
                 uplinks carry only {limit} in full."
            ),
        };
        view.key_figure(
            "Each sender",
            got.clone(),
            format!("across the uplinks, of {offered} offered"),
            Basis::Modelled,
        );
        view.key_figure(
            "Saturation point",
            show::count(self.saturation_point),
            "senders at their full rate".into(),
            Basis::Modelled,
        );
        let ratio = format!("of full, at {}", show::ratio(leaf.oversubscription()));
        view.key_figure("Bisection", show::percent(self.bisection_fraction), ratio, Basis::Exact);

        let funnel = Funnel {
            middle: "The leaf",
            senders: Side { count: leaf.hosts.into(), noun: "host" },
            outlets: Side { count: leaf.uplinks.into(), noun: "uplink" },
            busy: input.senders.into(),
            offered_gbs: f64::from(input.senders) * leaf.offered_gbs(),
            carried_gbs: leaf.capacity_gbs(),
        };
        view.drawing("The leaf", &|sheet| funnel.draw(sheet)).caption(
            "Each band is as wide as its rate. Traffic that stays on the leaf is left out.",
        );
        view.chart("Rate per host at every sender count", || {
            let curve = |rate: &dyn Fn(u32) -> f64| {
                (1..=leaf.hosts).map(|senders| (senders.into(), rate(senders))).collect::<Vec<_>>()
            };
            let chart = Chart::new(
                Axis::linear("Senders", Quantity::Count),
                Axis::linear("GB/s per host", Quantity::Number),
            )
            .series(
                "gets",
                if leaf.hosts <= 64 { Stroke::Beaded } else { Stroke::Solid },
                curve(&|senders| leaf.per_host_gbs(senders)),
            )
            .series("offers", Stroke::Dotted, curve(&|_| leaf.offered_gbs()))
            .point("yours", input.senders.into(), self.per_host_gbs);
            self.smallest_test_senders.iter().fold(chart, |chart, &first| {
                chart.rule(&format!("the cliff, at {first}"), first.into())
            })
        });
        view.block("The smallest test that would expose it", Content::Nothing)
            .caption(self.smallest_test());
        let mut table = Table::new(&["Verdict", "Means", "Here"]);
        let verdicts = [
            (Verdict::NonBlocking, "Non-blocking", "the uplinks match all the hosts"),
            (Verdict::Safe, "Safe", "they do not, but few enough hosts send"),
            (Verdict::Exposed, "Exposed", "more hosts send than the uplinks carry"),
        ];
        for (verdict, name, meaning) in verdicts {
            let counts = || (1..=leaf.hosts).filter(|&senders| leaf.verdict(senders) == verdict);
            let range = counts()
                .next()
                .zip(counts().next_back())
                .map_or("never".into(), |(from, to)| format!("{from} to {to} senders"));
            table.row([name.into(), meaning.into(), range]).stands_out = verdict == self.verdict;
        }
        let table = view.table("The three verdicts", table);
        if let Some(inputs) = as_designed(input) {
            table.open_afresh("Wire two such leaves, and let every host send", "load", &inputs);
        }
        view.step(
            "A sender offers",
            format!(
                "{} × (1 − {}) = {offered}",
                show::gbs(leaf.host_gbs),
                show::number(leaf.local_fraction)
            ),
        );
        view.step(
            "The uplinks carry",
            format!("{} × {} = {capacity}", leaf.uplinks, show::gbs(leaf.uplink_gbs)),
        );
        view.step(
            "Each sender gets",
            format!("min({offered}, {capacity} ÷ {}) = {got}", input.senders),
        );
        view.step(
            "Saturation point",
            format!("⌊{capacity} ÷ {offered}⌋ = {limit}, however many hosts there are"),
        );
        view.leave_out(&[
            "Uneven spreading. Hashing can put two flows on one uplink while another idles, so a \
             real cliff may come sooner: repeat the test with other pairs.",
            "Congestion spreading and other tenants on the same uplinks: watch the switch's wait \
             or pause counters during the test.",
        ]);
    }
}

impl Oversubscription {
    fn smallest_test(&self) -> String {
        let without_locality = Leaf { local_fraction: 0.0, ..self.leaf };
        let senders = without_locality.saturation_point() + 1;
        if senders > self.leaf.hosts.into() {
            return "None would: even all the hosts together cannot fill the uplinks.".into();
        }
        let blind =
            if senders > 1 { " No latency test or two-rank test can see this." } else { "" };
        format!(
            "Have {} on this leaf each stream to a host on another leaf at once, with no local \
             traffic (osu_mbw_mr does this). Each gets {} instead of {}; with all {} sending, \
             {}.{blind}",
            show::counted(senders, "host"),
            show::gbs(without_locality.per_host_gbs(senders as u32)),
            show::gbs(self.leaf.host_gbs),
            self.leaf.hosts,
            show::gbs(without_locality.per_host_gbs(self.leaf.hosts)),
        )
    }
}
