//! `han`: what Open MPI does with a HAN rules file, and a safe one for the user's scenario.

mod findings;
mod input;
mod map;
mod view;

use fabricalc_han::mca::Mca;
use fabricalc_han::names::{Collective, Component, Level, Version};
use fabricalc_han::read::{Fate, Reading, read};
use fabricalc_han::resolve::{Call, Decision, resolve};
use fabricalc_han::{text, write};
use serde::Serialize;

use self::input::Input;
use crate::report::{Basis, Refusal};
use crate::tool::{About, File, Files, Job, Question, Tool};
use crate::view::View;

/// Real rules files run to a few kilobytes.
const LARGEST_FILE: usize = 1 << 20;

/// A link carries a file of this length even if it is not yet a rules file, as one being typed is not.
const LONGEST_DRAFT: usize = 200;

#[derive(Serialize)]
pub struct Han {
    valid: bool,
    collective: &'static str,
    comm_size: u32,
    component: &'static str,
    source: &'static str,
    algorithm: Option<&'static str>,
    line: Option<u32>,
    /// Whether a real job makes this look-up.
    consulted: bool,
    /// Whether the component can serve the call.
    usable: bool,
    /// How many, listed among the findings or not.
    lints: u32,
    generated: String,
    flags: String,
    /// Filled in when the report is asked for whole.
    export: Option<String>,
    #[serde(skip)]
    case: Case,
}

/// A file, the parameters that it runs under and a call to look up in it.
struct Case {
    /// `None` where the generated file is the one read.
    given: Option<Vec<u8>>,
    reading: Reading,
    mca: Mca,
    call: Call,
}

/// Whether a file that was dropped on another tool belongs here.
pub fn is_rules_file(name: &str, text: &str) -> bool {
    name.ends_with(".rules") || text::looks_like_rules(text.as_bytes())
}

impl Tool for Han {
    type Input = Input;

    const ABOUT: About = About {
        name: "han",
        title: "Open MPI rules",
        question: Question::Predict,
        summary: "What will Open MPI do with this HAN rules file?",
        examples: &[
            "my.rules --openmpi 4.1 --mca coll_han_priority=100",
            "my.rules --collective bcast --comm-size 64 --bytes 4KiB",
            "--nodes 16 --phase-overhead-us 50 --export rules > han.rules",
        ],
        files: Some(Files {
            label: "Or check your own file",
            help: "The file that coll_han_dynamic_rules_filename names. Links carry it without its comments",
            typed: Some("1\nbcast 1\n  2 1\n    1 2\n      0 tuned\n      65536 han"),
        }),
    };

    fn run(Input { query, scenario }: &Input, job: &mut Job) -> Result<Self, Refusal> {
        let file = job.only_file()?;
        if let Some(file) = file {
            file.check()?;
            if file.bytes.len() > LARGEST_FILE {
                return Err(file.refusal(&"this is over 1 MiB, too large for a rules file"));
            }
        }
        let mut mca = Mca::new(query.openmpi);
        if file.is_none() && query.openmpi == Version::V4_1 {
            mca.han_priority = write::LEADING_PRIORITY;
        }
        if let Some(text) = &query.mca {
            mca.apply(text).map_err(|why| Refusal::of("mca", why))?;
        }
        let generated = write::generate(&scenario.setup(), query.openmpi);
        // The bytes as they are: Open MPI decodes nothing.
        let reading = read(file.map_or(generated.as_bytes(), |file| &file.bytes), query.openmpi);
        let first = reading.blocks.iter().map(|block| block.collective).find(|collective| collective.is_handled());
        let collective = query.collective.or(first).unwrap_or(Collective::ALLREDUCE);
        let comm_size = query.comm_size.unwrap_or(match query.level {
            Level::Global => scenario.nodes * scenario.gpus_per_node,
            Level::Inter => scenario.nodes,
            Level::Intra => scenario.gpus_per_node,
        });
        let bytes = if collective == Collective::BARRIER { 0 } else { query.bytes };
        let call = Call { collective, level: query.level, comm_size, bytes };
        let case = Case { given: file.map(|file| file.bytes.clone()), reading, mca, call };

        let lints = findings::lints(&case, job);
        let consulted = findings::obstacles(&case, scenario, job);
        case.carry(job);
        job.export = query.export.map(|_| File::text(write::FILE_NAME, generated.clone()));
        let Decision { rule, component, asked, .. } = case.decide(call);
        Ok(Self {
            valid: case.reading.fate == Fate::Loaded,
            collective: collective.name(),
            comm_size,
            component: component.name(),
            source: if rule.is_some() { "file" } else { "mca" },
            algorithm: (component == Component::Han).then(|| case.mca.algorithm(collective, asked).name()),
            line: rule.map(|rule| rule.line),
            consulted,
            usable: case.mca.obstacle(component, collective, call.level).is_none(),
            lints,
            generated,
            flags: write::flags(&case.mca).join(" "),
            export: None,
            case,
        })
    }

    fn basis(&self, path: &str) -> Basis {
        match path {
            "generated" | "export" => Basis::Modelled,
            "collective" | "comm_size" | "flags" => Basis::Exact,
            _ if self.case.given.is_some() => Basis::Read,
            _ => Basis::modelled_if(!matches!(path, "valid" | "lints")),
        }
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(self, &input.scenario, view);
    }
}

impl Case {
    fn decide(&self, call: Call) -> Decision<'_> {
        resolve(&self.reading.blocks, &self.mca, call)
    }

    /// Some other file, dropped here by mistake, may name machines outside its comments, and stays out of the link.
    fn carry(&self, job: &mut Job) {
        let Some(bytes) = &self.given else { return };
        let bare = text::without_comments(bytes);
        if self.reading.fate != Fate::Discarded || bare.len() <= LONGEST_DRAFT || text::looks_like_rules(&bare) {
            job.carried = Some(File { name: write::FILE_NAME.into(), bytes: bare });
        } else {
            job.info("link-without-file", "This does not look like a rules file, so the link leaves it out.".into());
        }
    }
}
