//! From a scenario to its answer.

use fabricalc_model::finding::{Findings, Level};
use fabricalc_model::read::{self, Unit};
use fabricalc_model::show;

use crate::codes::Code;
use crate::context::Context;
use crate::field::Accepts;
use crate::file::File;
use crate::form::{self, Entry};
use crate::inputs::Inputs;
use crate::link::{self, Opened};
use crate::refusal::Refusal;
use crate::report::{Answer, Report};
use crate::results::Results;
use crate::scenario::Scenario;
use crate::stored::link::Data;
use crate::tool::{Definition, InputsIn, Tool};
use crate::toolbox::Toolbox;
use crate::values::Values;
use crate::view::View;
use crate::{remedy, unused};
use fabricalc_model::value::Value;

/// The code that answers a toolbox's tools. It is apart from their definitions so that a program
/// which uses an engine without some of them is built without their code.
pub struct Engine {
    pub toolbox: &'static Toolbox,
    /// For each tool of the toolbox.
    pub runs: &'static [Option<Run>],
    /// The same, or empty if it is never given files.
    pub readers: &'static [InputsIn],
}

pub type Run = fn(&Values, &mut Context, Option<&mut View>) -> Result<Results, Refusal>;

type Export<T> = fn(&T, &<T as Tool>::Input) -> Result<Option<File>, Refusal>;
type Present<T> = fn(&T, &<T as Tool>::Input, &mut View);

/// How much of the [`View`] to make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Report,
    Text,
    Pictures,
}

/// The [`Run`] of a tool.
pub fn run<T: Tool>(
    values: &Values,
    context: &mut Context,
    view: Option<&mut View>,
) -> Result<Results, Refusal> {
    run_with::<T>(values, context, view, T::export, T::present_behind)
}

/// The same without the code of its exports, or of the tabs behind the first.
pub fn run_first_screen<T: Tool>(
    values: &Values,
    context: &mut Context,
    view: Option<&mut View>,
) -> Result<Results, Refusal> {
    run_with::<T>(
        values,
        context,
        view,
        |_, _| Ok(None),
        |_, _, view| view.promise_tabs(T::TABS_BEHIND),
    )
}

fn run_with<T: Tool>(
    values: &Values,
    context: &mut Context,
    view: Option<&mut View>,
    export: Export<T>,
    present_behind: Present<T>,
) -> Result<Results, Refusal> {
    let input = T::Input::from_values(values);
    let is_exporting = values.get::<String>("export").is_some();
    if context.is_trial && !is_exporting {
        return T::vet(&input, context).map(|()| Results::default());
    }
    let output = T::run(&input, context)?;
    if let Some(file) = export(&output, &input)? {
        context.export = Some(file);
    }
    if let Some(view) = view {
        output.present(&input, view);
        present_behind(&output, &input, view);
    }
    Ok(output.results())
}

impl Engine {
    pub fn has(&self, tool: &Definition) -> bool {
        self.run_of(tool).is_some()
    }

    pub fn inputs_in(&self, tool: &Definition) -> InputsIn {
        let reader = self.toolbox.tools.iter().zip(self.readers).find(|(own, _)| *own == tool);
        reader.map_or(|_| None, |(_, reader)| *reader)
    }

    /// A refusal's fixes have been tried.
    ///
    /// # Panics
    /// If the engine does not have the scenario's tool.
    pub fn answer(
        &self,
        scenario: &Scenario,
        detail: Detail,
        progress: &dyn Fn(f64),
    ) -> Result<Answer, Refusal> {
        self.attempt(scenario, detail, progress, None)
            .map_err(|refusal| remedy::explained(refusal, scenario, &|other| self.vet(other)))
    }

    /// The same, with a refusal as the tool gave it. `on_sketch` is given what is known so far.
    pub(crate) fn attempt(
        &self,
        scenario: &Scenario,
        detail: Detail,
        progress: &dyn Fn(f64),
        on_sketch: Option<&dyn Fn(View)>,
    ) -> Result<Answer, Refusal> {
        let (scenario, remarks) = &scenario.with_files_as_inputs(self.inputs_in(scenario.tool))?;
        let entries = scenario.form.entries();
        let sketch = |draw: &dyn Fn(&mut View)| {
            if let Some(on_sketch) = on_sketch {
                let mut view = View { with_pictures: true, is_partial: true, ..View::default() };
                draw(&mut view);
                on_sketch(view);
            }
        };
        let mut context =
            Context { sketch: &sketch, ..Context::new(&scenario.form, &scenario.files, progress) };
        (context.findings, context.is_on_show) = (echoes(&entries), detail == Detail::Pictures);
        context.findings.0.extend_from_slice(remarks);
        let mut view = View { with_pictures: detail == Detail::Pictures, ..View::default() };
        let wanted = (detail != Detail::Report).then_some(&mut view);
        let (result, basis) = self.run(scenario, &entries, &mut context, wanted)?.into_json();

        let Context { mut findings, export, carried, unused, respelled, .. } = context;
        // What the page starts with is not the user's doing, and calls for no remark.
        let is_users = |entry: &&Entry| !self.toolbox.opens_with(entry.field, &entry.text);
        unused::note(&unused, entries.iter().filter(is_users), &mut findings);
        let data = match &carried {
            Some(file) => Some(Data::pack(&file.bytes)),
            None => (!scenario.files.is_empty()).then_some(Data::Omitted),
        };
        let too_long_for_link = carried.filter(|_| data == Some(Data::Omitted));
        if too_long_for_link.is_some() {
            findings.info(
                Code::LinkWithoutFile,
                "The files hold too much for a link, so it will ask for them again.",
            );
        }
        let mut linked = scenario.clone();
        for (input, text) in respelled.iter().filter(|_| data != Some(Data::Omitted)) {
            linked.set(input, text)?;
        }
        // An input that was left open is reported as the tool filled it in for the link.
        let filled_in = if respelled.is_empty() { Vec::new() } else { linked.form.entries() };
        let input = entries.iter().enumerate().map(|(place, own)| {
            let entry = filled_in.get(place).filter(|_| !own.is_changed()).unwrap_or(own);
            (entry.field.name.to_owned(), entry.field.json(entry.readable()))
        });
        let mut report = Report {
            tool: scenario.tool.about.name,
            input: input.collect(),
            result,
            basis,
            level: Level::Info,
            findings: Vec::new(),
            link: linked.link_with(data),
        };
        report.add_findings(findings.0);
        Ok(Answer { report, view, unused, export, too_long_for_link })
    }

    /// Whether a scenario has an answer, which is quicker to tell than the answer.
    pub(crate) fn vet(&self, scenario: &Scenario) -> Result<(), Refusal> {
        let (scenario, _) = &scenario.with_files_as_inputs(self.inputs_in(scenario.tool))?;
        let mut context =
            Context { is_trial: true, ..Context::new(&scenario.form, &scenario.files, &|_| {}) };
        self.run(scenario, &scenario.form.entries(), &mut context, None).map(drop)
    }

    /// The answer to a link, with the link's problems among its findings.
    pub fn answer_link(&self, opened: Opened, detail: Detail) -> Result<Answer, Refusal> {
        if let Some(refusal) = opened.no_such_tool {
            return Err(refusal);
        }
        let mut answer =
            self.answer(&opened.scenario, detail, &|_| {}).map_err(|mut refusal| {
                if let Some(problem) = opened.problems.first() {
                    refusal.message += &format!(" ({})", problem.message);
                }
                refusal
            })?;
        answer.report.add_findings(opened.problems);
        Ok(answer)
    }

    fn run(
        &self,
        Scenario { tool, files, lost_files, .. }: &Scenario,
        entries: &[Entry],
        context: &mut Context,
        view: Option<&mut View>,
    ) -> Result<Results, Refusal> {
        let run = self.run_of(tool).expect("the caller has checked that the engine has the tool");
        if let Some(lost) = lost_files {
            return Err(lost.refusal());
        }
        let values = form::checked_values(entries)?;
        if let (Some(file), None) = (files.first(), tool.about.files) {
            let (tool, file) = (tool.about.name, show::quoted(&file.name));
            return Err(Refusal::new(format!("{tool} reads no files, so not {file}")));
        }
        for entry in entries {
            self.check_link(entry)?;
        }
        run(&values, context, view)
    }

    fn run_of(&self, tool: &Definition) -> Option<Run> {
        self.runs[self.toolbox.tools.iter().position(|own| own == tool)?]
    }

    /// A link that is given as an input must be whole, and a design's must be for a tool with all the shared inputs.
    fn check_link(&self, entry: &Entry) -> Result<(), Refusal> {
        let (Accepts::Link | Accepts::OwnLink, Value::Text(text)) =
            (entry.field.accepts, entry.readable())
        else {
            return Ok(());
        };
        let Opened { scenario, problems, no_such_tool } = link::open(self.toolbox, text);
        let is_design = matches!(entry.field.accepts, Accepts::Link);
        if is_design && no_such_tool.is_none() {
            for Entry { field, value, .. } in
                link::form_of(self.toolbox.home().fields(), text).entries()
            {
                if let Err(Refusal { message, .. }) = value {
                    return Err(Refusal::of(
                        &entry.field.key(),
                        format!("{}: {message}", field.label),
                    ));
                }
            }
        }
        let why = if let Some(refusal) = no_such_tool {
            refusal.message
        } else if let Some(problem) = problems.into_iter().next() {
            problem.message
        } else if is_design && !self.toolbox.has_all_shared(scenario.tool) {
            format!(
                "{} does not have all the inputs of {}",
                scenario.tool.about.name, self.toolbox.home
            )
        } else {
            return Ok(());
        };
        let message = format!("{} cannot be used: {why}", show::quoted(text));
        Err(Refusal::of(&entry.field.key(), message).try_values(entry.field.unset))
    }
}

/// Says how the inputs that rest on a convention, such as `4k` or `12,5`, were read.
fn echoes(entries: &[Entry]) -> Findings {
    let mut findings = Findings::default();
    for entry @ Entry { field, text, .. } in entries.iter().filter(|entry| entry.is_given) {
        let is_conventional = match field.unit() {
            Some(Unit::Count) => text.contains(['k', 'K', 'm', 'M']),
            Some(Unit::Gbps | Unit::Gbs) => text.contains(|c: char| c.is_alphabetic() || c == ','),
            _ => text.contains(','),
        } || read::looks_grouped(text);
        if let Some(echo) = field.echo(text, entry.readable()).filter(|_| is_conventional) {
            findings.info(Code::ReadAs, format!("{}: {echo}", field.key()));
        }
    }
    findings
}
