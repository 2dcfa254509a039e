//! Files for the tests: odd ones made by hand, generated ones, and seeded damage to either.

use fabricalc_model::allreduce::{Setup, Tier};
use fabricalc_model::random::Random;

/// Each shows one way in which a reader could differ from Open MPI's.
pub const ODD: &[&[u8]] = &[
    b"2 # blocks\nscatter 1\n 2 2\n  1 1\n   0 basic\n  16 2\n   0 tuned\n   512 han\nreduce 1\n 0 1\n  1 1\n   1 sm\n",
    b"1\nreduce 2\n inter_node 1\n  1 1\n   0 adapt\n global_communicator 1\n  1 2\n   0 han @ 3\n   9 han @intra [4 8]\n",
    b"2\n9 1 2 2 1 1 0 basic 020 2 0 tuned 020 han\n9 1 0x2 1 1 1 0 self",
    b"\xef\xbb\xbf1\r\ngather 1\r\n2 1\r\n1 2\r\n0 han\r\n@simple\r\n-1 tuned\r\n",
    b"blocks: 1 allgathervXY levels: 1 2 1 1 2 0 libnbc [1 2 3] --7 basic [ 5",
    b"1 gather 1 2 2 1 1 0 tuned 4294967298 1 0 basic 64 han",
    b"1 gather 1 2 2 1 1 0 tuned 09 0 basic",
    b"2 gather 0 reduce 2 1 0 2 1 1 0",
    b"# old Mac\r1\rgather 1\r2 1\r1 1\r0 tuned\r",
    b"1\0\n\0g\0a\0t\0h\0e\0r\0 \x001\0 \x002\0 \x001\0 \x001\0 \x001\0 \x000\0 \0h\0a\0n\0\n\0",
    b"1 gather 1 2 1 1 2 0 tuned 64K han",
    b"1 gather 1 2 1 1 1 0 tuned#fast",
    b"1 gather 1 2 1 1 1 0 han@simple",
    b"1 gather 1 2 1 1 1 0 han @reproducible",
    b"1 gather 1 2 1 1 1 0\xc2\xa0tuned",
    b"1 gather 1 2 1 2 1 0 tuned",
    b"1 gather 1 2 1 1 1 2 tuned",
    b"1 gather 1 3 1 1 1 0 tuned",
    b"1 gather -1",
    b"1 Gather 0",
    b"1 scattervs 0",
    b"1 alltoall 1 2 1 1 1 0 han @default",
    b"1 alltoall 1 2 1 1 1 0 han @simple",
    b"0",
    b"",
];

/// One of [`ODD`]'s files that mostly load, after a few edits.
pub fn damaged(random: &mut Random) -> Vec<u8> {
    const PIECES: &str =
        "0|1|2|7|010|0x|-|+| |\n|\r|\t|#| # 3\n|@| @simple |[|]| han | bcast |x|\0|intra_node";
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut bytes = ODD[random.below(8) as usize].to_vec();
    for _ in 0..=random.below(3) {
        let at = random.below(bytes.len() as u32) as usize;
        let (cut, piece) =
            (random.below(2) as usize, pieces[random.below(pieces.len() as u32) as usize]);
        bytes.splice(at..at + cut, piece.bytes());
    }
    bytes
}

pub fn any_job(random: &mut Random) -> Setup {
    let mut pick = |values: &[f64]| values[random.below(values.len() as u32) as usize];
    Setup {
        nodes: pick(&[2.0, 3.0, 64.0, 1000.0, 1_048_576.0]) as u32,
        gpus_per_node: pick(&[1.0, 2.0, 8.0, 72.0, 1024.0]) as u32,
        bytes: pick(&[0.0, 1.0, 5000.0, 3e7, 1e9, 1e15]),
        fast: Tier { gbs: pick(&[5.0, 100.0, 450.0]), step_us: pick(&[0.0, 1.0, 30.0]) },
        slow: Tier { gbs: pick(&[1.0, 25.0, 50.0]), step_us: pick(&[0.0, 3.0, 20.0]) },
        phase_us: pick(&[0.0, 50.0, 20_000.0]),
    }
}
