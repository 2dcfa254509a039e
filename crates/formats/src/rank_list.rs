//! Lists of where each rank runs: rows of rank, host and device, however they are separated or
//! labelled. That covers CSV, `srun --label` output, Open MPI rank files and the Rank lines of
//! nccl-tests.

use std::collections::HashMap;

use fabricalc_model::placement::{MOST_RANKS, Seat};
use fabricalc_model::show;

use crate::problem::Problem;
use fabricalc_model::text;

const LABELS: [&[&str]; 3] = [
    &["rank", "global_rank", "world_rank", "task"],
    &["host", "hostname", "host_name", "node", "on"],
    &["device", "dev", "gpu", "slot", "local_rank", "local", "cuda"],
];

/// Each rank's seat. Hosts are numbered in order of their first rank, and their names go no
/// further.
pub fn read(text: &str) -> Result<Vec<Seat>, Problem> {
    // The width of a row, once a header or a first row has shown it.
    let (mut rows, mut columns, mut width) = (Vec::new(), [0, 1, 2], None);
    for ((number, line), raw) in text::lines(text).zip(text.lines()) {
        let words = words(line);
        let find = |labels: &[&str]| {
            words.iter().position(|word| labels.iter().any(|l| word.eq_ignore_ascii_case(l)))
        };
        let labelled = LABELS.map(find);
        let after_labels = labelled[0].map(|rank| {
            [rank, labelled[1].unwrap_or(rank + 1), labelled[2].unwrap_or(rank + 2)].map(|i| i + 1)
        });
        // `cuda:3` has been split in two.
        let by_column =
            columns.map(|i| if labelled[2] == Some(i) && i == columns[2] { i + 1 } else { i });
        let row = |[rank, host, device]: [usize; 3]| {
            Some((index(words.get(rank)?)?, *words.get(host)?, index(words.get(device)?)?, number))
        };
        let is_comment = raw.trim_start().starts_with('#');
        // Titles and other text differ from the rows in width and start with no number. Nor is the
        // table that follows the Rank lines of an nccl-tests log a damaged row.
        let starts_like_a_row =
            words.len() <= 8 && words.first().is_some_and(|word| index(word).is_some());
        let is_damaged_row =
            !is_comment && width.is_some_and(|width| width == words.len() || starts_like_a_row);
        match (
            after_labels.and_then(row).or_else(|| row(by_column).filter(|_| !is_comment)),
            labelled,
        ) {
            (Some(row), _) => {
                rows.push(row);
                width = width.or((!is_comment).then_some(words.len()));
            }
            (None, [Some(rank), Some(host), Some(device)])
                if words.iter().all(|word| index(word).is_none()) =>
            {
                (columns, width) = ([rank, host, device], Some(words.len()));
            }
            _ if is_damaged_row => {
                return Err(Problem::at(
                    number,
                    format!("{} is not a rank, a host and a device", show::quoted(line)),
                ));
            }
            _ => {}
        }
        if rows.len() > MOST_RANKS as usize {
            return Err(Problem::at(
                number,
                format!("more ranks than the limit of {}", show::count(MOST_RANKS)),
            ));
        }
    }
    seats(rows)
}

/// The cells of a table's row, which may hold spaces; or else the line's words.
fn words(line: &str) -> Vec<&str> {
    let split = |is_separator: &dyn Fn(char) -> bool| {
        let words = line.split(is_separator).map(|word| word.trim().trim_matches(['"', '\'']));
        words
            .filter(|word| !word.chars().all(|c| matches!(c, '-' | ':' | '>' | '→')))
            .take(64)
            .collect::<Vec<_>>()
    };
    let cells = Some(split(&|c| ",;|\t".contains(c)))
        .filter(|cells| cells.len() > 2 && !line.contains(['=', ':']));
    cells.unwrap_or_else(|| split(&|c| c.is_whitespace() || ",;:=|".contains(c)))
}

/// `3`, `GPU3` or `rank3`; or `3.0`, as a spreadsheet may have it.
fn index(word: &str) -> Option<u32> {
    let digits = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_known = ["", "gpu", "cuda", "rank"]
        .iter()
        .any(|known| word[..word.len() - digits.len()].eq_ignore_ascii_case(known));
    let number: f64 = digits.trim().parse().ok().filter(|_| is_known)?;
    (number.fract() == 0.0 && (0.0..1e9).contains(&number)).then_some(number as u32)
}

fn seats(mut rows: Vec<(u32, &str, u32, usize)>) -> Result<Vec<Seat>, Problem> {
    if rows.is_empty() {
        return Err(Problem::new(
            "no line holds a rank, a host and a device, such as \"0 node-a 3\"".into(),
        ));
    }
    rows.sort_by_key(|&(rank, ..)| rank);
    let (mut hosts, mut taken, mut seats) = (HashMap::new(), HashMap::new(), Vec::new());
    for (expected, (rank, host, local, line)) in (0..).zip(rows) {
        if rank != expected {
            let repeated = Problem::at(line, format!("rank {rank} is listed twice"));
            return Err(if rank < expected {
                repeated
            } else {
                Problem::new(format!("rank {expected} is missing"))
            });
        }
        let next = hosts.len() as u32;
        let seat = Seat { node: *hosts.entry(host).or_insert(next), local };
        if let Some(other) = taken.insert(seat, rank) {
            return Err(Problem::at(
                line,
                format!(
                    "ranks {other} and {rank} are both on device {local} of {}",
                    show::quoted(host)
                ),
            ));
        }
        seats.push(seat);
    }
    Ok(seats)
}

pub fn write(seats: &[Seat]) -> String {
    seats
        .iter()
        .enumerate()
        .map(|(rank, seat)| format!("{rank} node{} {}\n", seat.node, seat.local))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_seats() {
        let spellings = [
            "0 a 1\n1 b 0",
            "rank,host,device\n0.0,node one,1.0\n1.0,node two,0.0",
            "My job, 2 ranks\n\nrank;host;device\n\"1\";\"b\";\"0\"\n0;a;1\n;;\n",
            "| Host | GPU | Rank |\n|---|---|---|\n| a | GPU1 | 0 |\n| b | GPU0 | 1 |",
            "0: a cuda:1\n1: b cuda:0",
            "rank 0=a slot=1\nrank 1=b slot=0",
            "# nThread 1 nGpus 1\n#  Rank  0 Group  0 Pid 77 on a device  1 [0x1b] Invented\n#  \
             Rank  1 Group  0 Pid 78 on b device  0 [0x2b] Invented",
        ];
        for text in spellings {
            assert_eq!(
                read(text).map(|seats| write(&seats)).as_deref(),
                Ok("0 node0 1\n1 node1 0\n"),
                "{text}"
            );
        }
    }

    #[test]
    fn a_list_that_is_no_ring_is_refused_by_line() {
        let problem = |text| read(text).unwrap_err().to_string();
        assert_eq!(
            problem("rank,host,gpu\nNaN,a,0"),
            "line 2: \"NaN,a,0\" is not a rank, a host and a device"
        );
        assert_eq!(problem("0 a 0\n2 a 1"), "rank 1 is missing");
        assert_eq!(problem("0 a 0\n0 a 1"), "line 2: rank 0 is listed twice");
        assert_eq!(problem("0 a 0\n1 a 0"), "line 2: ranks 0 and 1 are both on device 0 of \"a\"");
        assert_eq!(problem("0 a 0\n1 a"), "line 2: \"1 a\" is not a rank, a host and a device");
    }
}
