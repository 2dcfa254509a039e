//! The files that `size` can write.

use fabricalc_model::choices;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Cables,
    Bill,
    Racks,
    Labels,
    Prices,
    Netbox,
    Ptm,
    Ibnetdiscover,
    Slurm,
    SlurmBlock,
    SlurmYaml,
    Kueue,
    AstraSim,
}

choices!(Export {
    Cables: "cables" "A CSV row for each logical link",
    Bill: "bill" "The bill of materials as CSV",
    Racks: "racks" "A CSV row for each device, with its place",
    Labels: "labels" "A CSV row for each end of each cable",
    Prices: "prices" "The price list as CSV",
    Netbox: "netbox" "NetBox's CSV files in a zip archive",
    Ptm: "ptm" "PTM's topology.dot",
    Ibnetdiscover: "ibnetdiscover" "The topology as ibnetdiscover prints it",
    Slurm: "slurm" "Slurm's topology.conf for the tree plugin",
    SlurmBlock: "slurm-block" "Slurm's topology.conf with a block for each scale-up domain",
    SlurmYaml: "slurm-yaml" "Slurm's topology.yaml",
    Kueue: "kueue" "Kueue's Topology, and the nodes' labels",
    AstraSim: "astra-sim" "ASTRA-sim's network file",
});
