//! How a fabric as built is shown.

use fabricalc_model::{order, show};

use super::{Built, Leaf, List, pictures};
use crate::report::Basis;
use crate::view::{Annotate, NONE, Table, View};

const MOST_ROWS: usize = 40;

impl Built {
    pub fn present(&self, view: &mut View) {
        let is_cabled = self.capture.format.lists_cables();
        let noun = if is_cabled { "host link" } else { "node" };
        let tiers = [(self.leaves, "leaf"), (self.spines, "spine"), (self.cores, "core")];
        let tiers: Vec<String> =
            tiers.iter().filter(|tier| tier.0 > 0).map(|&(n, noun)| show::counted(n, noun)).collect();
        view.say(&format!(
            "This fabric has {} on {}.",
            show::counted(self.hosts as u64, noun),
            show::list(&tiers, "and")
        ));
        self.say_what_is_wrong(view);

        let switches = show::count(self.leaves + self.spines + self.cores);
        view.key_figure("Switches", switches, tiers.join(", "), Basis::Read);
        let between = show::count(self.switch_links as u64) + " between switches";
        view.key_figure("Links", show::count(self.links as u64), between, Basis::Read);
        let by_ratio =
            order::rising(&self.each_leaf.iter().map(|leaf| -leaf.oversubscription.unwrap_or(0.0)).collect::<Vec<_>>());
        if let Leaf { oversubscription: Some(ratio), name, down, up, .. } = &self.each_leaf[by_ratio[0]] {
            view.key_figure("Worst leaf", show::ratio(*ratio), format!("{name}: {down} down, {up} up"), Basis::Read);
            view.step("Oversubscription", format!("{name}'s host bandwidth ÷ its uplinks' = {}", show::ratio(*ratio)));
        }
        if let Some(design) = &self.design {
            let [missing, extra] =
                [&design.missing_cables, &design.extra_cables].map(|list| show::count(list.count as u64));
            view.key_figure("Missing cables", missing, extra + " not in the design", Basis::Read);
        }

        pictures::draw(self, view);
        for (list, way, noun) in self.design.iter().flat_map(|design| design.lists()) {
            let (way, plural) =
                (if way == "missing" { "Missing " } else { "Extra " }, if noun == "switch" { "es" } else { "s" });
            list.present(&[way, noun, plural].concat(), view);
        }
        self.oddities().iter().for_each(|(list, _, title)| list.present(title, view));
        let mut table = Table::new(&["Leaf", "Calls itself", "Block", "Rail", "Down", "Up", "Oversubscription"]);
        for leaf in by_ratio.iter().take(MOST_ROWS).map(|&place| &self.each_leaf[place]) {
            let [block, rail, down, up] = [leaf.block as u32, leaf.rail.into(), leaf.down, leaf.up].map(show::count);
            let ratio = leaf.oversubscription.map_or(NONE.into(), show::ratio);
            table.row(vec![leaf.name.clone(), show::one_line(&leaf.label), block, rail, down, up, ratio]).stands_out =
                leaf.is_above(self.allowed_ratio());
        }
        view.table("Leaves, the most oversubscribed first", table).caption(shortened(self.each_leaf.len()));
        view.step("Tiers", "A leaf has hosts, a spine is linked to a leaf, and a core to spines only".into());
        view.leave_out(&[
            "A capture holds only the links that were up, so a dead cable and an absent one look the same.",
            "Routing, error counters and congestion.",
        ]);
    }

    fn say_what_is_wrong(&self, view: &mut View) {
        let mut say_count = |count: usize, what: &str| {
            let verb = if count == 1 { " is " } else { " are " };
            if count > 0 {
                view.say(&[&show::counted(count as u64, "leaf"), verb, what, "."].concat());
            }
        };
        say_count(self.oddities.absent_leaves.count, "missing");
        say_count(self.oversubscribed(), &["oversubscribed beyond ", &show::ratio(self.allowed_ratio())].concat());
        let (missing, extra) = (self.differences("missing"), self.differences("extra"));
        match (missing.as_str(), extra.as_str()) {
            _ if self.design.is_none() => {}
            ("", "") => view.say("It is wired as designed."),
            (_, "") => view.say(&["Against the design it lacks ", &missing, "."].concat()),
            ("", _) => view.say(&["It has ", &extra, " more than the design."].concat()),
            _ => view.say(&["Against the design it lacks ", &missing, ", and has ", &extra, " besides."].concat()),
        }
    }
}

impl List {
    fn present(&self, title: &str, view: &mut View) {
        if self.count > 0 {
            let mut table = Table::new(&["Which", "Where"]);
            for item in self.items.iter().take(MOST_ROWS) {
                table.row(vec![item.name.clone(), show::one_line(&item.detail)]);
            }
            view.table(title, table).caption(shortened(self.count));
        }
    }
}

fn shortened(count: usize) -> String {
    if count <= MOST_ROWS {
        return String::new();
    }
    format!("The first {MOST_ROWS} of {}. The JSON report has more.", show::count(count as u64))
}
