//! Visiting every ordered pair, one at a time, and going on past those that fail if it can.

use fabricalc_formats::probe::{Method, Mode, Pair};

use crate::driver::{Context, Driver, Gpu, is_poisoned};
use crate::failure::Result;
use crate::measure::Bench;
use crate::progress::Progress;

pub struct Sweep<'a> {
    mode: Mode,
    /// Each GPU's context and free bytes. A GPU that cannot be opened fails only its own pairs.
    gpus: Vec<Result<(Context<'a>, u64)>>,
}

impl<'a> Sweep<'a> {
    pub fn open(gpus: &[&Gpu<'a>], mode: Mode) -> Self {
        let open = |gpu: &&Gpu<'a>| {
            let context = Context::open(gpu)?;
            let free = context.free_bytes()?;
            Ok((context, free))
        };
        Self { mode, gpus: gpus.iter().map(open).collect() }
    }

    /// The largest buffer that every opened GPU has room for.
    pub fn room(&self) -> Result<u64> {
        let buffers = if self.mode == Mode::SelfTest { 2 } else { 1 };
        self.gpus.iter().flatten().map(|(_, free)| free / buffers).min().ok_or_else(|| {
            let failure = self.gpus.iter().find_map(|gpu| gpu.as_ref().err().cloned());
            format!("no GPU can be opened: {}", failure.unwrap_or_default())
        })
    }

    pub fn run(&self, driver: &Driver, sizes: &[u64], method: &Method) -> Vec<Pair> {
        let count = self.gpus.len() as u32;
        let routes =
            (0..count).flat_map(|source| (0..count).map(move |destination| (source, destination)));
        let routes: Vec<_> =
            routes.filter(|(a, b)| (a == b) == (self.mode == Mode::SelfTest)).collect();
        let mut progress = Progress::new(routes.len());
        let visit = |(source, destination)| {
            progress.start(source, destination);
            let mut pair = Pair {
                source,
                destination,
                peer_access: None,
                rates: vec![],
                without_peer_access: None,
                error: None,
            };
            // Later pairs would fail alike, however sound they are, so they are left unmeasured.
            if is_poisoned() {
                return pair;
            }
            let measured = self.measure(&mut pair, sizes, method);
            pair.error = measured.and(driver.check_releases()).err();
            pair
        };
        routes.into_iter().map(visit).collect()
    }

    /// Fills in the pair as far as it gets.
    fn measure(&self, pair: &mut Pair, sizes: &[u64], method: &Method) -> Result<()> {
        let (source, destination) = (self.context(pair.source)?, self.context(pair.destination)?);
        let largest = sizes[sizes.len() - 1];
        let seed = u64::from(pair.source) << 48 | u64::from(pair.destination) << 32;
        let mut bench = Bench::new(source, destination, largest, seed)?;
        // Access is held for one pair at a time, because a GPU may be limited to eight peers.
        let mut access = None;
        if self.mode == Mode::Sweep {
            if source.can_access(destination)? && destination.can_access(source)? {
                access = Some((source.access(destination)?, destination.access(source)?));
            }
            pair.peer_access = Some(access.is_some());
        }
        for &bytes in sizes {
            pair.rates.push(bench.rate(bytes, method)?);
        }
        if let Some((there, back)) = access {
            there.disable().and(back.disable())?;
            pair.without_peer_access = Some(bench.rate(largest, method)?);
        }
        Ok(())
    }

    fn context(&self, place: u32) -> Result<&Context<'a>> {
        let opened = self.gpus[place as usize].as_ref();
        opened
            .map(|(context, _)| context)
            .map_err(|failure| format!("device {place} cannot be opened: {failure}"))
    }
}
