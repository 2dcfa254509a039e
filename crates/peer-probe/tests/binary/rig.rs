//! Running the binary in a folder of its own, where the stand-in is `libcuda.so`.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs};

use fabricalc_formats::probe::{Pair, Report};

pub const SMALL: &str = "--sizes 1KiB,16KiB";
/// The stand-in's ledger when nothing is held and no call broke a rule.
pub const CLEAN: &str = "contexts=0 buffers=0 streams=0 events=0 peers=0 refused=0\n";
/// Rates that every run is given, in GB/s.
pub const PEER: f64 = 160.0;
pub const STAGED: f64 = 8.0;

pub struct Rig {
    pub folder: PathBuf,
    pub command: Command,
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub ledger: String,
}

/// `settings` are the stand-in's variables without their prefix: `GPUS=2 SLOW=0-1`.
pub fn probe(settings: &str, arguments: &str) -> Run {
    Rig::new(settings).run(arguments)
}

impl Rig {
    pub fn new(settings: &str) -> Self {
        static RIGS: AtomicU32 = AtomicU32::new(0);
        let name = format!("probe-{}-{}", process::id(), RIGS.fetch_add(1, Ordering::Relaxed));
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        let library = env::current_exe().unwrap().with_file_name("libstand_in_driver.so");
        assert!(library.exists(), "Cargo did not build {library:?}");
        symlink(library, folder.join("libcuda.so")).unwrap();

        let mut command = Command::new(env!("CARGO_BIN_EXE_peer-probe"));
        command.current_dir(&folder).env_clear().env("LD_LIBRARY_PATH", &folder);
        command.env("PATH", concat!(env!("CARGO_MANIFEST_DIR"), "/../stand-in-driver/bin"));
        let settings =
            format!("LEDGER=ledger L2_BYTES=1024 PEER_GBS={PEER} STAGED_GBS={STAGED} {settings}");
        for (name, value) in
            settings.split_whitespace().map(|setting| setting.split_once('=').unwrap())
        {
            command.env(format!("STAND_IN_{name}"), value);
        }
        Self { folder, command }
    }

    pub fn run(&mut self, arguments: &str) -> Run {
        let output = self.command.args(arguments.split_whitespace()).output().unwrap();
        Run {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            ledger: fs::read_to_string(self.folder.join("ledger")).unwrap_or_default(),
        }
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

impl Run {
    /// The report of a run that ended with `status` and left nothing behind.
    #[track_caller]
    pub fn report(&self, status: i32) -> Report {
        assert_eq!((self.status, self.ledger.as_str()), (Some(status), CLEAN), "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, words: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(2), ""), "{}", self.stderr);
        assert!(self.stderr.lines().count() == 1 && self.stderr.contains(words), "{}", self.stderr);
    }
}

/// Source and destination of the pairs that pass a test.
pub fn routes(report: &Report, test: impl Fn(&Pair) -> bool) -> Vec<(u32, u32)> {
    report
        .pairs
        .iter()
        .filter(|pair| test(pair))
        .map(|pair| (pair.source, pair.destination))
        .collect()
}

pub fn medians(pair: &Pair) -> Vec<f64> {
    pair.rates.iter().map(|rate| rate.median_gbs).collect()
}
