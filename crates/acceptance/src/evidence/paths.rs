//! Which host a file is of, by its name or its folder's.

use std::collections::{HashMap, HashSet};

use fabricalc_catalogue::gpus;
use fabricalc_formats::fabric::names::short_host;
use fabricalc_formats::prefix::after_shape;

/// Words of file and folder names that say what is in them, and not whose it is.
const PLAIN_WORDS: &str = "after all amd bandwidth before bw collect collected csv data debug \
                           delivery dev dump ib ibdev2netdev ibstat ibstatus hosts hwloc info \
                           input json leaves links lldp lldpcli lldpctl logs lspci lstopo m \
                           mlxlink nccl neighbors neighbours net nodes nvbandwidth nvidia nvlink \
                           p2p pasted pci pcie peer perf perftest probe rccl read reports results \
                           rocm s send show showtopo smi sosreport spines standard status stdout switches \
                           tests text topo topology txt v vv vvv write xml";
/// These too, with or without a number.
const COUNTED_WORDS: [&str; 16] = [
    "file", "run", "test", "try", "pass", "part", "copy", "capture", "report", "result", "out",
    "output", "log", "rack", "row", "day",
];

/// A file, and the formats in it that tell of one host.
pub struct Entry<'a> {
    pub path: &'a str,
    /// Each with whether a host prints only one of it.
    pub formats: Vec<(&'a str, bool)>,
}

/// The length of the folders that every path starts with.
pub fn shared_start(paths: &[String]) -> usize {
    let Some(first) = paths.first() else { return 0 };
    let ends = first.rmatch_indices('/').map(|(at, _)| at + 1);
    ends.into_iter()
        .find(|&end| paths.iter().all(|path| path.starts_with(&first[..end])))
        .unwrap_or(0)
}

/// For each file. `is_known` says whether the files' contents name a host, and `start` is the
/// length of the folders that all the paths share.
pub fn hosts(
    entries: &[Entry],
    start: usize,
    is_known: &dyn Fn(&str) -> bool,
) -> Vec<Option<String>> {
    // A folder with two of what a host prints once is not one host's.
    let (mut seen, mut shared_folders, mut counts) =
        (HashSet::new(), HashSet::new(), HashMap::<&str, usize>::new());
    let (mut seen_under, mut repeated) = (HashSet::new(), HashSet::new());
    let folders: Vec<Vec<String>> =
        entries.iter().map(|entry| telling_folders(folder(entry.path))).collect();
    for (entry, names) in entries.iter().zip(&folders) {
        for &(format, is_single) in &entry.formats {
            *counts.entry(format).or_default() += 1;
            if !is_single {
                continue;
            }
            if !seen.insert((folder(entry.path), format)) {
                shared_folders.insert(folder(entry.path));
            }
            let twice = names.iter().filter(|&name| !seen_under.insert((name, format)));
            repeated.extend(twice);
        }
    }
    // Folders inside a host's, such as `network`, come again under every host.
    let likeliest = |path: &str| {
        telling_folders(path)
            .into_iter()
            .min_by_key(|name| (repeated.contains(name), !is_like_a_host(name)))
    };
    let host = |(entry, names): (&Entry, &Vec<String>)| {
        if entry.formats.is_empty() {
            return None;
        }
        let (own_folder, name) = entry.path.split_at(folder(entry.path).len());
        let is_extension = |&(stem, end): &(&str, &str)| {
            end.parse::<u32>().is_err() && !(is_like_a_host(end) && telling_part(stem).is_none())
        };
        let stem =
            telling_part(name.rsplit_once('.').filter(is_extension).map_or(name, |(stem, _)| stem));
        if let Some(known) = names.iter().chain(&stem).find(|name| is_known(name)) {
            return Some(known.clone());
        }
        // Of the folders that all share, only one that was given by itself can be meant as a name.
        let given = Some(&own_folder[..start]).filter(|shared| shared.matches('/').count() == 1);
        let by_folder = likeliest(&own_folder[start..])
            .or(given.and_then(likeliest).filter(|name| is_like_a_host(name)));
        let by_folder = by_folder.filter(|_| !shared_folders.contains(own_folder));
        let has_others = entry.formats.iter().any(|(format, _)| counts[format] > 1);
        match (by_folder, stem) {
            (Some(folder), Some(stem)) if !is_like_a_host(&folder) && is_like_a_host(&stem) => {
                Some(stem)
            }
            (Some(folder), _) => Some(folder),
            (None, stem) => stem.filter(|stem| has_others || is_like_a_host(stem)),
        }
    };
    entries.iter().zip(&folders).map(host).collect()
}

/// The adapter that a file's name has, as in `mlxlink-mlx5_3.txt`.
pub fn adapter(path: &str) -> Option<&str> {
    let rest = &path[path.rfind("mlx5_")?..];
    let digits = rest["mlx5_".len()..].bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| &rest[.."mlx5_".len() + digits])
}

fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

/// The innermost first.
fn telling_folders(path: &str) -> Vec<String> {
    let mut names: Vec<String> = path.rsplit('/').filter_map(telling_part).collect();
    names.dedup();
    names
}

/// Up to a date such as `2026-01-02` or `20260102`, since a time or a random word may follow that.
/// A name that starts with one keeps what comes after its digits.
fn without_date(name: &str) -> &str {
    let is_date = |&at: &usize| {
        let mut shapes = ["20dd-dd-dd", "20dddddd"].into_iter();
        let ends_a_number = |rest: &str| !rest.starts_with(|c: char| c.is_ascii_digit());
        !name[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
            && shapes.any(|shape| after_shape(&name[at..], shape).is_some_and(ends_a_number))
    };
    match name.match_indices("20").map(|(at, _)| at).find(is_date) {
        Some(0) => name.trim_start_matches(|c: char| c.is_ascii_digit() || "-_.:TZ".contains(c)),
        Some(at) => &name[..at],
        None => name,
    }
}

fn is_like_a_host(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.ends_with(|c: char| c.is_ascii_digit())
        && !name.contains(' ')
        && gpus::named(name).is_none()
}

/// A name without the plain words at its ends: `gpu-03` of `ibstat_gpu-03.out`.
fn telling_part(name: &str) -> Option<String> {
    const GAPS: [char; 6] = ['-', '_', '.', ' ', '(', ')'];
    let name = adapter(name).map_or(name.to_owned(), |adapter| name.replace(adapter, ""));
    let is_plain = |word: &str| {
        let word = word.to_ascii_lowercase();
        let is_archive = matches!(word.as_str(), "zip" | "tar" | "gz" | "tgz");
        is_archive
            || PLAIN_WORDS.split_ascii_whitespace().any(|plain| plain == word)
            || COUNTED_WORDS.contains(&word.trim_end_matches(|c: char| c.is_ascii_digit()))
    };
    let mut rest = without_date(&name).trim_matches(GAPS);
    while let Some(word) =
        rest.rsplit(GAPS).next().filter(|word| !word.is_empty() && is_plain(word))
    {
        rest = rest[..rest.len() - word.len()].trim_end_matches(GAPS);
    }
    // A rack's number may well start a host's name.
    while let Some(word) = rest.split(GAPS).next().filter(|word| {
        !word.is_empty() && is_plain(word) && !word.starts_with("rack") && !word.starts_with("row")
    }) {
        rest = rest[word.len()..].trim_start_matches(GAPS);
    }
    match rest.parse::<u32>() {
        Ok(_) => Some(format!("capture {rest}")),
        Err(_) => Some(short_host(rest).to_owned()).filter(|rest| !rest.is_empty()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_layout_names_its_hosts() {
        let layouts = [
            ["d/gpu01/ibstat.txt", "d/gpu02/ibstat.txt"],
            ["d/ibstat/gpu01.txt", "d/ibstat/gpu02.txt"],
            ["gpu01-ibstat.out", "ibstat_gpu02.log"],
            ["d/rack1/gpu01.ibstat", "d/rack2/gpu02.example.com.ibstat.txt"],
            ["gpu01.tar.gz/out/ibstat", "gpu02.tar.gz/out/ibstat"],
            ["d/east/gpu01/mlxlink-mlx5_3.txt", "d/west/gpu02/run2.txt"],
            ["d/gpu01/network/ibstat.txt", "d/gpu02/network/ibstat.txt"],
            ["d/gpu01/2026-01-02/ibstat", "d/gpu02/2026-01-03T10:11/ibstat"],
            [
                "sosreport-gpu01-2026-01-02-qwerty/sos_commands/infiniband/ibstat",
                "sosreport-gpu02-2026-01-02-asdf/sos_commands/infiniband/ibstat",
            ],
            ["ibstat-gpu01-20260102-100500.log", "20260102_ibstat_gpu02.log"],
            ["ibstat.gpu01", "ibstat.gpu02"],
        ];
        for layout in layouts {
            let entries = layout.map(|path| Entry { path, formats: vec![("ibstat", true)] });
            let start = shared_start(&layout.map(String::from));
            let found = hosts(&entries, start, &|_| false);
            assert_eq!(found, [Some("gpu01".into()), Some("gpu02".into())], "{layout:?}");
        }
        let lone = [Entry { path: "/tmp/x1/ibstat-healthy.txt", formats: vec![("ibstat", true)] }];
        assert_eq!(hosts(&lone, 8, &|_| false), [None]);
    }
}
