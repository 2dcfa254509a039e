//! What `check` shows before it has a file: how to collect some, and invented samples to try.

use fabricalc_kit::view::{Annotate, Content, View};
use fabricalc_model::choice::Choice;

use super::samples::Sample;

pub const COLLECTOR: &str = include_str!("collect.sh");

const COMMANDS: &str = "\
mkdir delivery
# With Slurm:
srun --nodes 64 --ntasks-per-node 1 --exclusive --gpus-per-node 8 \\
  --output 'delivery/%N.txt' sh collect.sh
# Or with pdsh, where every node sees the script:
pdsh -w 'gpu[01-64]' sudo sh \"$PWD/collect.sh\" | dshbak -d delivery
# Then once, for an InfiniBand fabric:
sudo ibnetdiscover > delivery/fabric.txt
sudo ibqueryerrors > delivery/errors.txt";

pub fn present(view: &mut View) {
    let caption = if view.with_pictures {
        "Then drop the folder here, or a .zip or .tar.gz of it. It never leaves your machine. The \
         script only reads. Logs of nccl-tests and perftest, cabling plans and switches' LLDP \
         neighbours are read too."
    } else {
        "Get the script with --export collector, and then give the folder, or a .zip or .tar.gz of \
         it. The script only reads. To see an invented delivery, add --sample delivery."
    };
    view.block("Collect your own", Content::Code(COMMANDS.into()))
        .caption(caption)
        .export("Save collect.sh", "collector");
    if view.with_pictures {
        let mut samples = view.block("Other invented samples", Content::Nothing);
        for sample in Sample::ALL.iter().filter(|&&sample| sample != Sample::Delivery) {
            samples =
                samples.open_afresh(sample.label(), "check", &[("sample", sample.name().into())]);
        }
    }
}
