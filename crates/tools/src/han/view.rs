//! The answer of `han` as people read it.

use fabricalc_figures::drawing::Action;
use fabricalc_han::lint::crashes;
use fabricalc_han::mca::module_name;
use fabricalc_han::names::{Component, Version};
use fabricalc_han::read::Fate;
use fabricalc_han::resolve::{Call, Decision};
use fabricalc_han::rules::{Placed, each_rule};
use fabricalc_han::{text, write};
use fabricalc_model::choice::Choice;
use fabricalc_model::show;

use super::case::{Case, origin, size, spelled};
use super::input::MOST_BYTES;
use super::map;

use fabricalc_kit::results::Basis;

use fabricalc_kit::view::{Annotate, Content, NONE, Table, View};

const MOST_LISTED: u32 = 100;

pub fn present(case: &Case, view: &mut View) {
    let Case { given, setup, reading, mca, call, .. } = case;
    let decision = case.decide(*call);
    let (chosen, from) = (case.choice(&decision), origin(&decision));
    view.uses("collective", call.collective.name());
    view.uses("comm-size", show::count(call.comm_size));
    let (verb, fate) = match reading.fate {
        Fate::Loaded => ("loads", "loads"),
        Fate::Discarded => ("discards", "discarded"),
        Fate::Crashes => ("crashes on", "crashes"),
    };
    let file = if given.is_some() { "this file" } else { "the generated file" };
    let doubts = match (reading.fate, case.lints()) {
        (Fate::Loaded, lints @ 1..) => format!(", which has {}", show::counted(lints, "problem")),
        _ => String::new(),
    };
    view.sentence = format!("Open MPI {} {verb} {file}{doubts}.", mca.version.name());
    if reading.fate != Fate::Crashes {
        let gets = if case.is_consulted() { "gets" } else { "would get" };
        let ending = match case.can_be_served_by(decision.component) {
            _ if crashes(mca, call.collective, call.level, decision.component) => ", and crashes",
            false => ", which cannot serve it",
            true => "",
        };
        let (name, bytes, ranks) =
            (call.collective.name(), size(call.bytes), show::counted(call.comm_size, "rank"));
        let level = call.level.name();
        view.sentence += &format!(
            " At {level}, {name} of {bytes} on {ranks} {gets} {chosen} from {from}{ending}."
        );
    }

    let (rules, count) = rule_table(case, &decision);
    let running = (decision.component == Component::Han)
        .then(|| mca.running(call.collective, decision.asked));
    let running = running
        .map_or_else(String::new, |algorithm| format!("runs its {} algorithm", algorithm.name()));
    let (source, kind) = if decision.rule.is_some() {
        (from, "the last match")
    } else {
        ("MCA".into(), "no rule matches")
    };
    view.key_figure("Component", decision.component.name().into(), running, case.decision_basis());
    view.key_figure("Decided by", source, kind.into(), case.decision_basis());
    view.key_figure(
        "File",
        fate.into(),
        format!("{} kept", show::counted(count, "rule")),
        case.file_basis(),
    );

    map::add(case, view);
    if given.is_none() {
        generated(case, view);
    }
    trail(case, &decision, view);
    if count > 0 {
        let caption = if count > MOST_LISTED { "Only the first 100 are listed." } else { "" };
        view.table("Rules as Open MPI reads them", rules).caption(caption);
    }
    if given.is_some() {
        generated(case, view);
    }

    let method = "the last block for the collective, its last block for the level, the last \
                  configuration not above the communicator's size, then its last rule not above \
                  the message. A miss goes to the MCA parameter";
    view.step("Look-up", method.into());

    let [flat, two_levels] =
        [setup.flat(), setup.two_level()].map(|cost| show::seconds(cost.seconds));
    let (bytes, nodes) = (show::bytes(setup.bytes), show::counted(setup.nodes, "node"));
    view.step(
        "Generated rules",
        format!(
            "han where two levels beat a flat ring, tried at each doubling and at your figures. \
             For {bytes} on {nodes}: {two_levels} against {flat}"
        ),
    );
    view.leave_out(&[
        "Real times. The model knows neither tuned's own algorithms nor HAN's: time both with \
         osu_allreduce and move the thresholds.",
        "Uneven ranks per node, for which HAN steps aside in some collectives.",
        "Calls that a component makes itself. basic's allreduce is a reduce and a bcast, each \
         with its own look-up.",
    ]);
}

/// The lines that the look-up passed through.
fn trail(case: &Case, decision: &Decision, view: &mut View) {
    let bytes = case.given.as_deref().unwrap_or(case.generated.as_bytes());
    let lines = [
        decision.block.map(|block| block.line),
        decision.level.map(|level| level.line),
        decision.configuration.map(|configuration| configuration.line),
        decision.rule.map(|rule| rule.line),
    ];
    let (mut code, mut last) = (String::new(), 0);
    for &line in lines.iter().flatten() {
        if line != last {
            code += &format!("{line:>4}  {}\n", text::line(bytes, line));
        }
        last = line;
    }
    let caption = match lines.iter().position(Option::is_none) {
        None => "The last line decided.".into(),
        Some(step) => {
            let call = case.call;
            code += &format!(
                "{} = {}\n",
                module_name(call.collective, call.level),
                decision.component as u8
            );
            let missed = ["collective", "level", "communicator size", "message size"][step];
            format!("The look-up finds nothing for this {missed}, so the MCA parameter decides.")
        }
    };
    view.block("What decided", Content::Code(code)).caption(caption);
}

/// The first rules, and how many there are in all.
fn rule_table(case: &Case, decision: &Decision) -> (Table, u32) {
    let (mut table, mut count) =
        (Table::new(&["Line", "Collective", "Level", "From size", "From", "Choice", "Note"]), 0);
    each_rule(&case.reading.blocks, &mut |Placed { block, level, configuration, rule }| {
        count += 1;
        if count > MOST_LISTED {
            return;
        }
        let (collective, comm_size) = (block.collective, configuration.size.max(1) as u32);
        let is_this =
            |decision: &Decision| decision.rule.is_some_and(|found| std::ptr::eq(found, rule));
        // A rule that loses at its own sizes loses at all greater ones.
        let call = Call { collective, level: level.level, comm_size, bytes: rule.bytes };
        let is_reached = collective.is_handled() && is_this(&case.decide(call));
        let row = table.row(vec![
            rule.line.to_string(),
            collective.name().into(),
            level.level.name().into(),
            show::count(comm_size),
            size(rule.bytes),
            spelled(rule.component, rule.algorithm),
            if is_reached { NONE } else { "never used" }.into(),
        ]);
        row.stands_out = is_this(decision);
        if collective.is_handled() && rule.bytes <= MOST_BYTES {
            row.actions = vec![
                Action::set("collective", collective.name()),
                Action::set("level", level.level.name()),
                Action::set("comm-size", comm_size),
                Action::set("bytes", rule.bytes),
            ];
        }
    });
    (table, count)
}

fn generated(case: &Case, view: &mut View) {
    let limit = match case.mca.version {
        Version::V4_1 => {
            " On 4.1 han is the only safe choice for allreduce, so the file cannot follow the \
             crossover."
        }
        Version::V5_0 => "",
    };
    if case.given.is_none() {
        let crossover =
            case.setup.crossover().map_or("none".into(), |nodes| show::counted(nodes, "node"));
        view.key_figure(
            "Crossover",
            crossover,
            "of flat and two levels, for this message".into(),
            Basis::Modelled,
        );
    }
    view.block("A file for your scenario", Content::Code(case.generated.clone()))
        .caption(format!("This is modelled, and only a starting point for measurement.{limit}"))
        .export("Save han.rules", "rules");
    let command = format!(
        "mpirun {} \\\n       ./your-program",
        write::flags(&case.mca).join(" \\\n       ")
    );
    view.block("Flags for mpirun", Content::Code(command))
        .caption("Every rank opens the file, so every node needs it.");
}
