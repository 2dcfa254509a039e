//! Lists of where each rank runs: rows of rank, host and device, however they are separated or labelled. That covers
//! CSV, `srun --label` output, Open MPI rank files and the Rank lines of nccl-tests.

use std::collections::BTreeMap;

use fabricalc_model::placement::{MOST_RANKS, Seat};
use fabricalc_model::{order, show};

use crate::{Problem, text};

const LABELS: [&[&str]; 3] = [
    &["rank", "global_rank", "world_rank", "task"],
    &["host", "hostname", "host_name", "node", "on"],
    &["device", "dev", "gpu", "slot", "local_rank", "local", "cuda"],
];

/// Each rank's seat. Hosts are numbered in order of their first rank, and their names go no further.
pub fn read(text: &str) -> Result<Vec<Seat>, Problem> {
    let (mut rows, mut columns) = (Vec::new(), [0, 1, 2]);
    for ((number, line), raw) in text::lines(text).zip(text.lines()) {
        let words = line.split(|c: char| c.is_whitespace() || ",;:=|\"'".contains(c));
        let words: Vec<&str> =
            words.filter(|word| !word.chars().all(|c| matches!(c, '-' | '>' | '→'))).take(64).collect();
        let labelled = LABELS
            .map(|labels| words.iter().position(|word| labels.iter().any(|label| word.eq_ignore_ascii_case(label))));
        let after_labels = labelled[0]
            .map(|rank| [rank + 1, labelled[1].map_or(rank + 2, |i| i + 1), labelled[2].map_or(rank + 3, |i| i + 1)]);
        // `cuda:3` has been split in two.
        let by_column = columns.map(|i| if labelled[2] == Some(i) && i == columns[2] { i + 1 } else { i });
        let row = |[rank, host, device]: [usize; 3]| {
            Some((index(words.get(rank)?)?, *words.get(host)?, index(words.get(device)?)?, number))
        };
        let is_comment = raw.trim_start().starts_with('#');
        match (after_labels.and_then(row).or_else(|| row(by_column).filter(|_| !is_comment)), labelled) {
            (Some(row), _) => rows.push(row),
            (None, [Some(rank), Some(host), Some(device)]) if words.iter().all(|word| index(word).is_none()) => {
                columns = [rank, host, device];
            }
            // Titles above the rows, and text around them, start with no number.
            (None, _)
                if is_comment || rows.is_empty() || words.iter().take(2).all(|word| word.parse::<f64>().is_err()) => {}
            // The table of an nccl-tests log follows its Rank lines.
            (None, _) if words.len() > 8 => {}
            (None, _) => {
                return Err(Problem::at(number, format!("{} is not a rank, a host and a device", show::quoted(line))));
            }
        }
        if rows.len() > MOST_RANKS as usize {
            return Err(Problem::at(number, format!("more ranks than the limit of {}", show::count(MOST_RANKS))));
        }
    }
    seats(rows)
}

/// `3`, `GPU3` or `rank3`.
fn index(word: &str) -> Option<u32> {
    let digits = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let prefix = &word[..word.len() - digits.len()];
    ["", "gpu", "cuda", "rank"].iter().any(|known| prefix.eq_ignore_ascii_case(known)).then(|| digits.parse().ok())?
}

fn seats(rows: Vec<(u32, &str, u32, usize)>) -> Result<Vec<Seat>, Problem> {
    if rows.is_empty() {
        return Err(Problem::new("no line holds a rank, a host and a device, such as \"0 node-a 3\"".into()));
    }
    let rows = order::by(rows, |&(rank, ..)| rank.into());
    let (mut hosts, mut taken, mut seats) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for (expected, (rank, host, local, line)) in (0..).zip(rows) {
        if rank != expected {
            let repeated = Problem::at(line, format!("rank {rank} is listed twice"));
            return Err(if rank < expected { repeated } else { Problem::new(format!("rank {expected} is missing")) });
        }
        let next = hosts.len() as u32;
        let seat = Seat { node: *hosts.entry(host).or_insert(next), local };
        if let Some(other) = taken.insert(seat, rank) {
            return Err(Problem::at(
                line,
                format!("ranks {other} and {rank} are both on device {local} of {}", show::quoted(host)),
            ));
        }
        seats.push(seat);
    }
    Ok(seats)
}

pub fn write(seats: &[Seat]) -> String {
    seats.iter().enumerate().map(|(rank, seat)| format!("{rank} node{} {}\n", seat.node, seat.local)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_seats() {
        let spellings = [
            "0 a 1\n1 b 0",
            "My job, 2 ranks\n\nrank;host;device\n\"1\";\"b\";\"0\"\n0;a;1\n;;\n",
            "| Host | GPU | Rank |\n|---|---|---|\n| a | GPU1 | 0 |\n| b | GPU0 | 1 |",
            "0: a cuda:1\n1: b cuda:0",
            "rank 0=a slot=1\nrank 1=b slot=0",
            "# nThread 1 nGpus 1\n#  Rank  0 Group  0 Pid 77 on a device  1 [0x1b] Invented\n#  Rank  1 Group  0 Pid 78 on b device  0 [0x2b] Invented",
        ];
        for text in spellings {
            assert_eq!(read(text).map(|seats| write(&seats)).as_deref(), Ok("0 node0 1\n1 node1 0\n"), "{text}");
        }
    }

    #[test]
    fn a_list_that_is_no_ring_is_refused_by_line() {
        let problem = |text| read(text).unwrap_err().to_string();
        assert_eq!(problem("0 a 0\n2 a 1"), "rank 1 is missing");
        assert_eq!(problem("0 a 0\n0 a 1"), "line 2: rank 0 is listed twice");
        assert_eq!(problem("0 a 0\n1 a 0"), "line 2: ranks 0 and 1 are both on device 0 of \"a\"");
        assert_eq!(problem("0 a 0\n1 a"), "line 2: \"1 a\" is not a rank, a host and a device");
    }
}
