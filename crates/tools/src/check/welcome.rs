//! What `check` shows before it has a file: the commands to run, and invented samples to try.

use fabricalc_formats::readers::READERS;
use fabricalc_kit::view::{Annotate, Content, View};
use fabricalc_model::choice::Choice;

use super::samples::Sample;

fn programs() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    READERS.iter().flat_map(|reader| reader.programs)
}

pub fn present(view: &mut View) {
    view.say(
        "Run any of these commands, then drop or paste what it printed. It never leaves your \
         machine.",
    );
    let commands: Vec<String> =
        programs().map(|(name, command)| format!("# {name}\n{command}")).collect();
    view.block("Commands to run", Content::Code(commands.join("\n"))).caption(
        "Several files, or several captures in one paste, are read together. Prompts and code \
         fences around them do no harm.",
    );
    if view.with_pictures {
        let mut samples = view.block("Nothing to hand? Try an invented sample", Content::Nothing);
        for sample in Sample::ALL {
            samples =
                samples.open_afresh(sample.label(), "check", &[("sample", sample.name().into())]);
        }
    }
    view.leave_out(&["Whatever the files do not show: firmware, error counters, ACS and IOMMU \
                      settings, and how the machine behaves when it is hot or busy."]);
}
