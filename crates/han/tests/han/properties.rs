//! What holds for every file, tried on seeded ones.

use fabricalc_han::lint::lint;
use fabricalc_han::names::Version::{V4_1, V5_0};
use fabricalc_han::names::{Collective, Component, Level};
use fabricalc_han::read::{Fate, read};
use fabricalc_han::resolve::{Call, reachable, resolve};
use fabricalc_han::text::{looks_like_rules, without_comments};
use fabricalc_han::write::generate;
use fabricalc_model::allreduce::Winner;
use fabricalc_model::random::Random;

use crate::mca;
use crate::support::{any_job, damaged};

#[test]
fn a_damaged_file_loads_or_says_why_not_with_or_without_its_comments() {
    let (mut random, mut loaded) = (Random::new(1), 0);
    for version in [V4_1, V5_0].repeat(2000) {
        let bytes = damaged(&mut random);
        let (reading, shown) = (read(&bytes, version), bytes.escape_ascii());
        assert_eq!(
            reading.notes.listed.iter().any(|note| note.lint.is_fault()),
            reading.fate != Fate::Loaded,
            "{shown}"
        );
        let lines = bytes.split(|&byte| byte == b'\n').count() as u32;
        for note in lint(&reading, &mca(version, "")).listed {
            assert!(note.line.is_none_or(|line| (1..=lines).contains(&line)), "{shown}");
            assert!(!note.message.contains(char::is_control), "{shown}");
        }
        let bare = read(&without_comments(&bytes), version);
        assert_eq!((bare.fate, &bare.blocks), (reading.fate, &reading.blocks), "{shown}");
        loaded += u32::from(reading.fate == Fate::Loaded);
    }
    assert!((400..3600).contains(&loaded), "both outcomes are tried: {loaded}");
}

/// Reserving room for any of these counts would abort the test.
#[test]
fn counts_reserve_nothing() {
    for start in ["", "1 gather", "1 gather 1 2", "1 gather 1 2 1 1"] {
        for count in ["999999999999999", "0x7fffffffffffffff", "99999999999999999999999"] {
            assert_eq!(read(format!("{start} {count}").as_bytes(), V5_0).fate, Fate::Discarded);
        }
    }
}

#[test]
fn a_rule_is_reachable_exactly_when_some_call_gets_it() {
    let (mut random, mca) = (Random::new(2), mca(V5_0, ""));
    for collective in [Collective::GATHER, Collective::BARRIER].repeat(150) {
        let mut file = format!("1 {} 1 2 3", collective.name());
        for size in [1, 1 + random.below(4), 1 + random.below(4)] {
            file += &format!(
                "\n{size} 3\n{} han\n{} han\n{} han",
                random.below(2),
                random.below(5),
                random.below(5)
            );
        }
        let blocks = read(file.as_bytes(), V5_0).blocks;
        let calls = (0..25).map(|i| Call {
            collective,
            level: Level::Global,
            comm_size: 1 + i / 5,
            bytes: (i % 5).into(),
        });
        let mut got: Vec<_> =
            calls.map(|call| resolve(&blocks, &mca, call).rule.map(|rule| rule.line)).collect();
        got.sort();
        got.dedup();
        let (rules, misses) = reachable(&blocks, &mca, collective, Level::Global);
        let lines = rules.iter().rev().map(|(_, rule)| Some(rule.line));
        assert_eq!(
            misses.then_some(None).into_iter().chain(lines).collect::<Vec<_>>(),
            got,
            "{file}"
        );
    }
}

#[test]
fn generated_files_lint_clean_and_follow_the_model() {
    let mut random = Random::new(3);
    for version in [V4_1, V5_0].repeat(150) {
        let (job, mca) = (any_job(&mut random), mca(version, ""));
        let file = generate(&job, version);
        let reading = read(file.as_bytes(), version);
        assert_eq!((reading.fate, lint(&reading, &mca).listed), (Fate::Loaded, vec![]), "{file}");
        assert!(looks_like_rules(file.as_bytes()));
        let (comm_size, bytes) = (job.ranks() as u32, job.bytes as u64);
        let call =
            Call { collective: Collective::ALLREDUCE, level: Level::Global, comm_size, bytes };
        let is_han = resolve(&reading.blocks, &mca, call).component == Component::Han;
        if bytes > 0 {
            assert_eq!(
                is_han,
                version == V4_1 || job.winner() == Winner::TwoLevel,
                "{job:?}\n{file}"
            );
        }
    }
}
