//! Every tool's scenario in one tab, kept in step: what is changed in one tool is changed in all
//! that share it, so no two can disagree.

use fabricalc_model::finding::{Finding, Level};

use crate::codes::Code;
use crate::field::Sharing;
use crate::link;
use crate::scenario::Scenario;
use crate::tool::{Definition, Takes};
use crate::toolbox::Toolbox;

#[derive(Clone, Debug)]
pub struct Workspace {
    toolbox: &'static Toolbox,
    /// For each tool, what it would show now.
    scenarios: Vec<Scenario>,
    /// The tools that have been left, as they were then and with their links, the most recent last.
    left: Vec<(Scenario, String)>,
    /// The links of scenarios that were tried without the other tools following them.
    asides: Vec<String>,
}

impl Workspace {
    pub fn new(toolbox: &'static Toolbox) -> Self {
        let scenarios = toolbox.tools.iter().map(Scenario::new).collect();
        let mut workspace = Self { toolbox, scenarios, left: Vec::new(), asides: Vec::new() };
        workspace.share(&Scenario::new(toolbox.home()));
        workspace.update_followers(|_| true);
        workspace
    }

    pub fn scenario(&self, tool: &Definition) -> &Scenario {
        self.scenarios
            .iter()
            .find(|scenario| scenario.tool == tool)
            .expect("every tool has a scenario")
    }

    /// A tool with nothing typed into it. Any but the home tool still follows that one.
    pub fn afresh(&self, tool: &'static Definition) -> Scenario {
        let mut scenario = Scenario::new(tool);
        if tool != self.toolbox.home() {
            scenario.form.adopt(&self.scenario(self.toolbox.home()).form);
            follow(&mut scenario, &self.followed(), |_| true);
        }
        scenario
    }

    /// Takes in a scenario, and hands what it shares to the other tools.
    pub fn update(&mut self, scenario: &Scenario) {
        let before = self.shared_link();
        // A scenario that came as a link may follow inputs that this tab has not seen.
        let mut followed =
            scenario.form.all_given().filter(|(field, _)| field.sharing == Sharing::Follows);
        if let Some((_, link)) = followed.find(|(_, link)| *link != before) {
            let mut home = self.scenario(self.toolbox.home()).clone();
            home.form.adopt(&link::form_of(home.tool.fields(), link));
            self.share(&home);
        }
        self.share(scenario);
        let has_changed = self.shared_link() != before;
        // A link that is on show may have been cleared or replaced, which holds until a change.
        self.update_followers(|sharing| has_changed || sharing == Sharing::Follows);
    }

    /// The same for one that is being left, which is remembered with its link.
    pub fn leave(&mut self, scenario: Scenario, link: String) {
        self.update(&scenario);
        self.left.retain(|(earlier, _)| earlier.tool != scenario.tool);
        self.asides.retain(|aside| *aside != link);
        self.left.push((scenario, link));
    }

    /// Notes that a scenario is being left which the other tools must not follow, now or on going
    /// back to it.
    pub fn set_aside(&mut self, link: String) {
        self.asides.push(link);
    }

    pub fn is_aside(&self, link: &str) -> bool {
        self.asides.iter().any(|aside| aside == link)
    }

    /// The scenario that was left with this link: its text as typed, and its files whole.
    pub fn left_with(&self, link: &str) -> Option<&Scenario> {
        self.left.iter().find(|(_, own)| own == link).map(|(scenario, _)| scenario)
    }

    /// The most recent first.
    pub fn recent_tools(&self) -> impl Iterator<Item = &'static Definition> {
        self.left.iter().rev().map(|(scenario, _)| scenario.tool)
    }

    /// The links of the tools that have been left, for [`Self::restore`] to bring back.
    pub fn links(&self) -> Vec<String> {
        self.left.iter().map(|(_, link)| link.clone()).collect()
    }

    pub fn restore(&mut self, links: &[String]) {
        for link in links {
            let opened = link::open(self.toolbox, link);
            if opened.no_such_tool.is_none() {
                self.leave(opened.for_form().0, link.clone());
            }
        }
    }

    /// The link to all that the home tool would show.
    pub fn home_link(&self) -> String {
        self.scenario(self.toolbox.home()).link()
    }

    /// Says so if `tool` follows the shared inputs, but not the file that replaces them elsewhere.
    pub fn unused_file(&self, tool: &Definition) -> Option<Finding> {
        if !tool.follows_home() || tool.takes_shared_file() {
            return None;
        }
        let holder = self
            .scenarios
            .iter()
            .find(|own| own.tool.takes_shared_file() && !own.files.is_empty())?;
        let Some(Takes::Shared(noun)) = holder.tool.takes() else { return None };
        let message = format!(
            "{} does not use the {noun}. It answers for the hardware named here.",
            tool.about.title
        );
        Some(Finding::new(Level::Info, Code::FileUnused, message))
    }

    fn share(&mut self, scenario: &Scenario) {
        for own in &mut self.scenarios {
            if own.tool == scenario.tool {
                own.clone_from(scenario);
                continue;
            }
            own.form.adopt(&scenario.form);
            if own.tool.takes_shared_file() && scenario.tool.takes_shared_file() {
                own.files.clone_from(&scenario.files);
            }
        }
    }

    /// The link to the home tool with its shared inputs alone.
    fn shared_link(&self) -> String {
        let mut shared = Scenario::new(self.toolbox.home());
        shared.form.adopt(&self.scenario(shared.tool).form);
        shared.link()
    }

    fn followed(&self) -> Followed {
        let link = self.shared_link();
        Followed { is_changed: link != Scenario::new(self.toolbox.home()).link(), link }
    }

    fn update_followers(&mut self, is_due: impl Fn(Sharing) -> bool) {
        let followed = self.followed();
        for scenario in &mut self.scenarios {
            follow(scenario, &followed, &is_due);
        }
    }
}

/// The link to the shared inputs, and whether any differs from its default.
struct Followed {
    link: String,
    is_changed: bool,
}

fn follow(
    scenario: &mut Scenario,
    Followed { link, is_changed }: &Followed,
    is_due: impl Fn(Sharing) -> bool,
) {
    for field in scenario.tool.fields().iter().filter(|field| is_due(field.sharing)) {
        match field.sharing {
            Sharing::Follows => scenario.form.put(field, Some(link)),
            Sharing::FollowsChanges => scenario.form.put(field, is_changed.then_some(link)),
            Sharing::Own | Sharing::Shared | Sharing::StandsFor(_) => {}
        }
    }
}
