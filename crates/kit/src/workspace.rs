//! Every tool's draft in one tab, kept in step: what is changed in one tool is changed in all that
//! share it, so no two can disagree.

use fabricalc_model::finding::{Finding, Level};

use crate::codes::Code;
use crate::draft::Draft;
use crate::field::Sharing;
use crate::link;
use crate::scenario::{Part, Scenario};
use crate::tool::{Definition, Takes};
use crate::toolbox::Toolbox;

/// Going back finds this many earlier visits as they were left.
const MOST_VISITS: usize = 64;

#[derive(Clone, Debug)]
pub struct Workspace {
    toolbox: &'static Toolbox,
    /// For each tool, what it would show now.
    drafts: Vec<Draft>,
    /// The most recent last.
    visits: Vec<Visit>,
    /// The links of scenarios that were tried without the other tools following them.
    asides: Vec<String>,
}

/// A tool as it was at some moment.
#[derive(Clone, Debug)]
pub struct Visit {
    pub draft: Draft,
    pub link: String,
}

impl Visit {
    pub fn new(draft: Draft) -> Self {
        Self { link: draft.working().link(), draft }
    }
}

impl Workspace {
    pub fn new(toolbox: &'static Toolbox) -> Self {
        let home = Scenario::opening(toolbox.home());
        let following = |tool| {
            let mut scenario = Scenario::opening(tool);
            scenario.form.adopt(&home.form);
            Draft::new(scenario)
        };
        let drafts = toolbox.tools.iter().map(following).collect();
        let mut workspace = Self { toolbox, drafts, visits: Vec::new(), asides: Vec::new() };
        workspace.update_followers(|_| true);
        workspace
    }

    pub fn draft(&self, tool: &Definition) -> &Draft {
        self.drafts.iter().find(|draft| draft.typed.tool == tool).expect("every tool has a draft")
    }

    /// A tool with nothing typed into it. Any but the home tool still follows that one.
    pub fn afresh(&self, tool: &'static Definition) -> Scenario {
        let mut scenario = Scenario::opening(tool);
        if tool != self.toolbox.home() {
            scenario.form.adopt(&self.home().form);
            follow(&mut scenario, &self.followed(), |_| true);
        }
        scenario
    }

    /// Takes in a draft, and hands what it shares to the other tools.
    pub fn update(&mut self, draft: &Draft) {
        let (before, scenario) = (self.shared_link(), draft.working());
        // A scenario that came as a link may follow inputs that this tab has not seen.
        let mut followed =
            scenario.form.all_given().filter(|(field, _)| field.sharing == Sharing::Follows);
        if let Some((_, link)) = followed.find(|(_, link)| *link != before) {
            let mut home = self.draft(self.toolbox.home()).clone();
            home.follow(|home| home.form.adopt_followed(&link::form_of(home.tool.fields(), link)));
            self.share(&home);
        }
        self.share(draft);
        let has_changed = self.shared_link() != before;
        // A link that is on show may have been cleared or replaced, which holds until a change.
        self.update_followers(|sharing| has_changed || sharing == Sharing::Follows);
    }

    /// The same for one that is being left, which is remembered with its link.
    pub fn leave(&mut self, visit: Visit) {
        self.update(&visit.draft);
        self.asides.retain(|aside| *aside != visit.link);
        self.visits.retain(|earlier| earlier.link != visit.link);
        self.visits.push(visit);
        if self.visits.len() > MOST_VISITS {
            let latest = self.latest_places();
            let superseded = (0..self.visits.len()).find(|place| !latest.contains(place));
            self.visits.remove(superseded.expect("there are more visits than tools"));
        }
    }

    /// Notes that a scenario is being left which the other tools must not follow, now or on going
    /// back to it.
    pub fn set_aside(&mut self, link: String) {
        self.asides.push(link);
    }

    pub fn is_aside(&self, link: &str) -> bool {
        self.asides.iter().any(|aside| aside == link)
    }

    /// The draft that was left with this link: its text as typed, and its files whole.
    pub fn left_with(&self, link: &str) -> Option<&Draft> {
        self.visits.iter().find(|visit| visit.link == link).map(|visit| &visit.draft)
    }

    /// The most recent first.
    pub fn recent_tools(&self) -> impl Iterator<Item = &'static Definition> {
        self.visits.iter().rev().map(|visit| visit.draft.typed.tool)
    }

    /// Each tool as it was last left. Leaving these in turn brings the workspace back.
    pub fn latest_visits(&self) -> Vec<Visit> {
        self.latest_places().into_iter().map(|place| self.visits[place].clone()).collect()
    }

    /// The link to all that the home tool would show.
    pub fn home_link(&self) -> String {
        self.home().link()
    }

    /// Says so if `tool` follows the shared inputs, but not the file that replaces them elsewhere.
    pub fn unused_file(&self, tool: &Definition) -> Option<Finding> {
        if !tool.follows_home() || tool.takes_shared_file() {
            return None;
        }
        let mut in_force = self.drafts.iter().map(|draft| &draft.in_force);
        let holder = in_force.find(|own| own.tool.takes_shared_file() && !own.files.is_empty())?;
        let Some(Takes::Shared(noun)) = holder.tool.takes() else { return None };
        let message = format!(
            "{} does not use the {noun}. It answers for the hardware named here.",
            tool.about.title
        );
        Some(Finding::new(Level::Info, Code::FileUnused, message))
    }

    fn home(&self) -> Scenario {
        self.draft(self.toolbox.home()).working()
    }

    fn latest_places(&self) -> Vec<usize> {
        let tool = |place: usize| self.visits[place].draft.typed.tool;
        let places = 0..self.visits.len();
        let is_latest =
            |&place: &usize| (place + 1..places.end).all(|own| tool(own) != tool(place));
        places.clone().filter(is_latest).collect()
    }

    /// Only what has changed is handed on, so a value that one tool alone can take stays there.
    fn share(&mut self, draft: &Draft) {
        let scenario = draft.working();
        let mut before = self.draft(scenario.tool).working();
        // What a tool opens with reaches the others once it has been on show. The home tool's has
        // from the start.
        if scenario.tool != self.toolbox.home()
            && !self.recent_tools().any(|tool| tool == scenario.tool)
        {
            for field in
                scenario.tool.opens_with.iter().filter_map(|(key, _)| scenario.form.field(key))
            {
                before.form.put(field, None);
            }
        }
        let has_new_file = scenario.tool.takes_shared_file()
            && scenario.differences(&before).contains(&Part::Files);
        for own in &mut self.drafts {
            if own.typed.tool == scenario.tool {
                own.clone_from(draft);
                continue;
            }
            own.follow(|own| {
                own.form.adopt_changes(&before.form, &scenario.form);
                if has_new_file && own.tool.takes_shared_file() {
                    own.copy(&[Part::Files], &scenario);
                }
            });
        }
    }

    /// The link to the home tool with its shared inputs alone.
    fn shared_link(&self) -> String {
        shared_link(&self.home())
    }

    fn followed(&self) -> Followed {
        let link = self.shared_link();
        let untouched = [Scenario::new, Scenario::opening]
            .map(|start| shared_link(&start(self.toolbox.home())));
        Followed { is_changed: !untouched.contains(&link), link }
    }

    fn update_followers(&mut self, is_due: impl Fn(Sharing) -> bool) {
        let followed = self.followed();
        for draft in &mut self.drafts {
            draft.follow(|scenario| follow(scenario, &followed, &is_due));
        }
    }
}

fn shared_link(home: &Scenario) -> String {
    let mut shared = Scenario::new(home.tool);
    shared.form.adopt_followed(&home.form);
    shared.link()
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
            Sharing::Own | Sharing::Shared | Sharing::Extra | Sharing::StandsFor(_) => {}
        }
    }
}
