//! The topology for Slurm and for Kueue, and the names that those would refuse.

use fabricalc_cluster::wired::Cluster;
use fabricalc_formats::fabric::nesting::Nesting;
use fabricalc_formats::fabric::{kueue, slurm_writer};
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::show;

use crate::size::format::Export;

pub fn write(
    format: Export,
    cluster: &Cluster,
    nodes: &[String],
    labels: &str,
) -> Result<File, Refusal> {
    let nesting = Nesting::new(&cluster.graph, nodes, cluster.hardware.nodes_per_domain);
    let check_names =
        |is_valid: fn(&str) -> bool, rule: &str| match nodes.iter().find(|own| !is_valid(own)) {
            Some(name) => Err(Refusal::of("node-names", format!("{} {rule}", show::quoted(name)))),
            None => Ok(()),
        };
    if format == Export::Kueue {
        check_names(
            kueue::is_name,
            "cannot be a Kubernetes node's name, which has only a to z, digits, - and .",
        )?;
        return Ok(File::text("kueue-topology.yaml", kueue::write(&nesting, label_keys(labels)?)));
    }
    check_names(
        slurm_writer::is_name,
        "cannot be in a Slurm host list, which takes letters, digits, -, _ and .",
    )?;
    Ok(match format {
        Export::SlurmYaml => File::text("topology.yaml", slurm_writer::yaml(&nesting)),
        Export::SlurmBlock => {
            let why = "Slurm blocks need a scale-up domain that spans several nodes, as a GB200 NVL72 \
                       rack does";
            let text =
                slurm_writer::blocks(&nesting).ok_or_else(|| Refusal::of("export", why.into()))?;
            File::text("topology.conf", text)
        }
        _ => File::text("topology.conf", slurm_writer::tree(&nesting)),
    })
}

fn label_keys(text: &str) -> Result<[&str; 3], Refusal> {
    let refuse = |what: &str, why: &str| {
        Refusal::of("topology-labels", format!("{} {why}", show::quoted(what)))
    };
    let keys: Vec<&str> = text.split(',').map(str::trim).collect();
    if let Some(key) = keys.iter().find(|key| !kueue::is_label_key(key)) {
        return Err(refuse(key, "is not a label's key, such as example.com/block"));
    }
    match keys[..] {
        [a, b, c] if a != b && b != c && a != c => Ok([a, b, c]),
        _ => Err(refuse(
            text,
            "is not three different keys: for the bank, the block and the scale-up domain",
        )),
    }
}
