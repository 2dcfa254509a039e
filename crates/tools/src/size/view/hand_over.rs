//! The files for vendors, installers and other programs.

use fabricalc_kit::view::{Annotate, Content, Effect, View};

use crate::size::answer::Size;

pub fn present(size: &Size, view: &mut View) {
    let floor = match size.brief.has_floor {
        true => {
            "Check takes the schedule as the plan, and names a miscabled port by its label and rack."
        }
        false => {
            "Lay out the floor first. Until then the cable list has no labels, lengths or racks, and \
             the bill lacks the cables that the labels and NetBox's files name."
        }
    };
    let for_installers = view
        .block("For vendors and installers", Content::Nothing)
        .caption(format!("{floor} Your own names go under Names, among the inputs."))
        .export("Bill of parts", "bill")
        .export("Cable schedule", "cables")
        .export("Labels", "labels")
        .export("Racks", "racks")
        .offer("Print the review", || Effect::Print);
    if !size.steps.is_empty() {
        for_installers.input("phase");
    }
    view.block("For operators", Content::Nothing)
        .caption("NetBox's files load in the order of their numbers. PTM checks Ethernet cabling against LLDP.")
        .export("NetBox", "netbox")
        .export("PTM", "ptm")
        .export("Slurm YAML", "slurm-yaml")
        .export("Slurm tree", "slurm")
        .export("Slurm blocks", "slurm-block")
        .export("Kueue", "kueue");
    view.block("For simulators", Content::Nothing)
        .caption("The ibnetdiscover file loads into ibsim, and into Check. Its host names and GUIDs are invented.")
        .export("ibnetdiscover", "ibnetdiscover")
        .export("ASTRA-sim", "astra-sim");
}
