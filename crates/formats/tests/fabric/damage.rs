//! Whatever is done to a file, it gives a sound graph or one line.

use fabricalc_fabric::ports::PortSet;
use fabricalc_formats::fabric::ibnetdiscover;
use fabricalc_formats::{readers, stored};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{assert_same, design, read, small};

const SCRAPS: [&str; 12] = ["", "0", "1", "3", "-1", "65536", "[", "]", "\"", "\n", "é", " "];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn a_mutated_file_gives_a_sound_graph_or_one_line(
        file: Index,
        edits in prop::collection::vec(any::<(Index, Index)>(), 1..4),
    ) {
        let grouped = crate::ibnetdiscover::GROUPED;
        let files = [
            grouped.to_owned(),
            crate::slurm::TREE.to_owned(),
            stored::fabric::write(&read(grouped)),
        ];
        let mut characters: Vec<String> = file.get(&files).chars().map(String::from).collect();
        for (place, scrap) in edits {
            *place.get_mut(&mut characters) = scrap.get(&SCRAPS).to_string();
        }
        match readers::fabric(&characters.concat()) {
            Some(Ok(capture)) => {
                let (graph, mut used) = (&capture.graph, PortSet::new(&capture.graph));
                prop_assert!(graph.links.is_sorted_by_key(|link| (link.lower, link.lower_port)));
                for link in &graph.links {
                    for (device, port) in
                        [(link.lower, link.lower_port), (link.upper, link.upper_port)]
                    {
                        prop_assert!(
                            port < graph.ports[device as usize] && used.insert(device, port)
                        );
                    }
                }
                assert_same(&read(&stored::fabric::write(&capture)).graph, graph);
            }
            Some(Err(problem)) => prop_assert_eq!(problem.to_string().lines().count(), 1),
            None => {}
        }
    }
}

#[test]
fn a_capture_cut_anywhere_before_its_last_port_is_refused_by_line() {
    let text = ibnetdiscover::write(&design(&small(8))).unwrap();
    for length in text.find("[1]").unwrap() + 2..=text.rfind(']').unwrap() {
        let problem = readers::fabric(&text[..length]).unwrap().unwrap_err();
        assert!(problem.line.is_some() && problem.message.contains("cut short"), "{problem}");
    }
}
