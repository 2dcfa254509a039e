//! A tab of the page, used as a person would.

use fabricalc_kit::draft::Draft;
use fabricalc_kit::file::File;
use fabricalc_kit::message::{self, Reply, Request, Shown};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::saved::Saved;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::workspace::{Visit, Workspace};
use fabricalc_tools::{ENGINE, TOOLS};

pub struct Tab {
    pub draft: Draft,
    pub workspace: Workspace,
}

impl Tab {
    /// As the page opens.
    pub fn opening(tool: &str) -> Self {
        Self::showing(tool, Workspace::new(&TOOLS))
    }

    /// After a visit to the designer's default link, which has none of what the page opens with.
    pub fn new(tool: &str) -> Self {
        let mut workspace = Workspace::new(&TOOLS);
        workspace.update(&Draft::new(Scenario::new(TOOLS.home())));
        Self::showing(tool, workspace)
    }

    fn showing(tool: &str, workspace: Workspace) -> Self {
        Self { draft: workspace.draft(TOOLS.find(tool).unwrap()).clone(), workspace }
    }

    pub fn go(&mut self, tool: &str) -> &mut Self {
        self.workspace.leave(Visit::new(self.draft.clone()));
        self.draft = self.workspace.draft(TOOLS.find(tool).unwrap()).clone();
        self
    }

    /// Gives the inputs in turn, with an answer after each.
    pub fn enter(&mut self, inputs: &[(&str, &str)]) -> &mut Self {
        for (key, text) in inputs {
            self.draft.edit(self.draft.typed().tool.field(key).unwrap(), text);
            self.settle().ok();
        }
        self
    }

    /// Returns what the page would remark on it.
    pub fn set_files(&mut self, contents: &[&str]) -> Option<String> {
        let files =
            contents.iter().map(|text| File::text("gpu004.txt", text.to_string())).collect();
        let mut remark = None;
        self.draft.change(|scenario| remark = scenario.change_files(files));
        self.settle().ok();
        remark
    }

    /// By way of the worker's messages.
    pub fn settle(&mut self) -> Result<Shown, Refusal> {
        let sent = Request::new(&self.draft).into_draft(&TOOLS);
        let Reply { settled, answer } = message::reply(&ENGINE, &sent, &|_| {}, None);
        self.draft.accept(settled);
        answer
    }

    pub fn link(&mut self) -> String {
        self.settle().unwrap().link
    }

    /// The inputs that are held back, with `files` for the files.
    pub fn held(&self) -> Vec<&str> {
        self.draft.held().map(|(_, refusal)| refusal.input.as_deref().unwrap_or("files")).collect()
    }

    pub fn text(&self, key: &str) -> String {
        let entries = self.draft.entries();
        entries.into_iter().find(|entry| entry.field.is(key)).unwrap().text
    }

    /// What a tool would answer for if it were gone to now.
    pub fn at(&mut self, tool: &str) -> Scenario {
        self.workspace.update(&self.draft);
        self.workspace.draft(TOOLS.find(tool).unwrap()).working()
    }

    pub fn saved(&mut self) -> Saved {
        let link = self.settle().map_or_else(|_| self.draft.working().link(), |shown| shown.link);
        let current = Visit { draft: self.draft.clone(), link };
        Saved { current, is_aside: false, others: self.workspace.latest_visits() }
    }

    pub fn from_saved(saved: Saved) -> Self {
        let mut workspace = Workspace::new(&TOOLS);
        for visit in saved.others {
            workspace.leave(visit);
        }
        let mut tab = Self { draft: saved.current.draft, workspace };
        tab.settle().ok();
        tab
    }

    pub fn reloaded(&mut self) -> Self {
        Self::from_saved(Saved::from_packed(&TOOLS, &self.saved().to_packed().unwrap()).unwrap())
    }
}
