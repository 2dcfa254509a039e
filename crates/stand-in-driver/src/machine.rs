//! The imitated GPUs' state, and the rules that a caller must keep. It assumes one calling thread.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::settings::{Route, Settings};

/// A `CUresult` other than success.
pub type Outcome<T = ()> = Result<T, u32>;

pub const INVALID_VALUE: u32 = 1;
const OUT_OF_MEMORY: u32 = 2;
pub const NOT_INITIALIZED: u32 = 3;
const NO_DEVICE: u32 = 100;
const INVALID_DEVICE: u32 = 101;
const INVALID_CONTEXT: u32 = 201;
const PEER_ACCESS_UNSUPPORTED: u32 = 217;
const INVALID_HANDLE: u32 = 400;
const NOT_READY: u32 = 600;
const ALREADY_ENABLED: u32 = 704;
const NOT_ENABLED: u32 = 705;
const TOO_MANY_PEERS: u32 = 711;

const MAX_PEERS: usize = 8;
const DISABLE_TIMING: u32 = 2;
/// An address is a buffer's handle, followed by this many bits of offset.
const OFFSET_BITS: u32 = 40;

pub struct Machine {
    pub settings: Settings,
    /// How often each GPU's context is retained. A context's handle is its GPU's ordinal plus one.
    retained: Vec<usize>,
    current: usize,
    peers: BTreeSet<Route>,
    buffers: BTreeMap<usize, Buffer>,
    streams: BTreeMap<usize, Stream>,
    events: BTreeMap<usize, Event>,
    last_handle: usize,
    timings: usize,
    calls: BTreeMap<&'static str, u32>,
    refused: usize,
    ledger: String,
}

struct Buffer {
    gpu: usize,
    bytes: Vec<u8>,
    /// The stream that has used it since that stream was last waited for.
    busy_on: Option<usize>,
}

struct Stream {
    gpu: usize,
    seconds: f64,
}

struct Event {
    gpu: usize,
    has_timing: bool,
    /// The stream that recorded it, and that stream's clock.
    recorded: Option<(usize, f64)>,
    is_done: bool,
}

impl Machine {
    pub fn new(settings: Settings) -> Self {
        Self {
            retained: vec![0; settings.buses.len()],
            current: 0,
            peers: settings.enabled.iter().copied().collect(),
            buffers: BTreeMap::new(),
            streams: BTreeMap::new(),
            events: BTreeMap::new(),
            last_handle: 0,
            timings: 0,
            calls: BTreeMap::new(),
            refused: 0,
            ledger: String::new(),
            settings,
        }
    }

    /// Runs one driver call, unless it is the one set to fail.
    pub fn call(
        &mut self,
        function: &'static str,
        body: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let nth = *self.calls.entry(function).and_modify(|calls| *calls += 1).or_insert(1);
        if let Some(fault) =
            self.settings.fail.as_ref().filter(|it| it.function == function && it.nth == nth)
        {
            return Err(fault.code);
        }
        let outcome =
            if self.calls.contains_key("cuInit") { body(self) } else { Err(NOT_INITIALIZED) };
        self.refused += usize::from(!matches!(outcome, Ok(()) | Err(ALREADY_ENABLED | NO_DEVICE)));
        self.write_ledger();
        outcome
    }

    /// Keeps a file saying what is held now, and how many calls broke a rule.
    fn write_ledger(&mut self) {
        let Some(path) = &self.settings.ledger else { return };
        let ledger = format!(
            "contexts={} buffers={} streams={} events={} peers={} refused={}\n",
            self.retained.iter().sum::<usize>(),
            self.buffers.len(),
            self.streams.len(),
            self.events.len(),
            self.peers.len(),
            self.refused
        );
        if ledger != self.ledger {
            fs::write(path, &ledger)
                .unwrap_or_else(|error| eprintln!("stand-in driver: {path}: {error}"));
            self.ledger = ledger;
        }
    }

    pub fn init(&self) -> Outcome {
        require(!self.retained.is_empty(), NO_DEVICE)
    }

    pub fn gpu(&self, ordinal: i32) -> Outcome<usize> {
        usize::try_from(ordinal).ok().filter(|&gpu| gpu < self.retained.len()).ok_or(INVALID_DEVICE)
    }

    fn gpu_of(&self, context: usize) -> Outcome<usize> {
        context
            .checked_sub(1)
            .filter(|&gpu| self.retained.get(gpu).is_some_and(|&n| n > 0))
            .ok_or(INVALID_CONTEXT)
    }

    fn current_gpu(&self) -> Outcome<usize> {
        self.gpu_of(self.current)
    }

    fn handle(&mut self) -> usize {
        self.last_handle += 1;
        self.last_handle
    }

    pub fn retain(&mut self, ordinal: i32) -> Outcome<usize> {
        let gpu = self.gpu(ordinal)?;
        self.retained[gpu] += 1;
        Ok(gpu + 1)
    }

    /// Unlike a real driver it frees nothing with the context, so that a leak stays in the ledger.
    pub fn release(&mut self, ordinal: i32) -> Outcome {
        let gpu = self.gpu(ordinal)?;
        self.retained[gpu] = self.retained[gpu].checked_sub(1).ok_or(INVALID_CONTEXT)?;
        Ok(())
    }

    pub fn set_current(&mut self, context: usize) -> Outcome {
        self.gpu_of(context).map(|_| self.current = context)
    }

    pub fn can_access(&self, route: Route) -> bool {
        route.0 != route.1 && !self.settings.no_peer.contains(&route)
    }

    pub fn enable_peer(&mut self, context: usize) -> Outcome {
        let route = (self.current_gpu()?, self.gpu_of(context)?);
        require(self.can_access(route), PEER_ACCESS_UNSUPPORTED)?;
        require(!self.peers.contains(&route), ALREADY_ENABLED)?;
        require(
            self.peers.iter().filter(|held| held.0 == route.0).count() < MAX_PEERS,
            TOO_MANY_PEERS,
        )?;
        self.peers.insert(route);
        Ok(())
    }

    pub fn disable_peer(&mut self, context: usize) -> Outcome {
        let route = (self.current_gpu()?, self.gpu_of(context)?);
        require(self.peers.remove(&route), NOT_ENABLED)
    }

    pub fn free_bytes(&self) -> Outcome<usize> {
        let gpu = self.current_gpu()?;
        let held: usize =
            self.buffers.values().filter(|it| it.gpu == gpu).map(|it| it.bytes.len()).sum();
        Ok(self.settings.free_bytes - held)
    }

    pub fn allocate(&mut self, bytes: usize) -> Outcome<u64> {
        require(bytes > 0, INVALID_VALUE)?;
        require(bytes <= self.free_bytes()?, OUT_OF_MEMORY)?;
        let handle = self.handle();
        self.buffers.insert(
            handle,
            Buffer { gpu: self.current_gpu()?, bytes: vec![0; bytes], busy_on: None },
        );
        Ok((handle as u64) << OFFSET_BITS)
    }

    pub fn free(&mut self, address: u64) -> Outcome {
        let (handle, offset) = split(address);
        let buffer = self.buffers.get(&handle).filter(|_| offset == 0).ok_or(INVALID_VALUE)?;
        require(buffer.gpu == self.current_gpu()?, INVALID_CONTEXT)?;
        self.buffers.remove(&handle);
        Ok(())
    }

    /// Memory of the current GPU, for work on one of its streams.
    pub fn memory(&mut self, address: u64, length: usize, stream: usize) -> Outcome<&mut [u8]> {
        let gpu = self.stream(stream)?.gpu;
        self.memory_of(gpu, address, length, stream)
    }

    /// Work happens at once here, so what would be a race between two streams is refused instead.
    fn memory_of(
        &mut self,
        gpu: usize,
        address: u64,
        length: usize,
        stream: usize,
    ) -> Outcome<&mut [u8]> {
        let (handle, offset) = split(address);
        let buffer = self.buffers.get_mut(&handle).ok_or(INVALID_VALUE)?;
        require(buffer.gpu == gpu, INVALID_CONTEXT)?;
        require(*buffer.busy_on.get_or_insert(stream) == stream, NOT_READY)?;
        buffer.bytes.get_mut(offset..).and_then(|rest| rest.get_mut(..length)).ok_or(INVALID_VALUE)
    }

    /// `from` and `to` are each a context and an address in it.
    pub fn copy(
        &mut self,
        from: (usize, u64),
        to: (usize, u64),
        length: usize,
        stream: usize,
    ) -> Outcome {
        let route = (self.gpu_of(from.0)?, self.gpu_of(to.0)?);
        // Only pushes are imitated.
        require(self.stream(stream)?.gpu == route.0, INVALID_CONTEXT)?;
        let mut bytes = self.memory_of(route.0, from.1, length, stream)?.to_vec();
        if let Some(last) = bytes.last_mut().filter(|_| self.settings.flip.contains(&route)) {
            *last ^= 0xff;
        }
        let arrives = !self.settings.lose.contains(&route);
        let target = self.memory_of(route.1, to.1, length, stream)?;
        if arrives {
            target.copy_from_slice(&bytes);
        }
        self.stream(stream)?.seconds +=
            self.settings.latency_us * 1e-6 + length as f64 / (self.gbs(route) * 1e9);
        Ok(())
    }

    fn gbs(&self, route @ (source, destination): Route) -> f64 {
        if source == destination {
            self.settings.local_gbs
        } else if !self.peers.contains(&route) || !self.peers.contains(&(destination, source)) {
            self.settings.staged_gbs
        } else if self.settings.slow.contains(&route) {
            self.settings.slow_gbs
        } else {
            self.settings.peer_gbs
        }
    }

    pub fn create_stream(&mut self) -> Outcome<usize> {
        let handle = self.handle();
        self.streams.insert(handle, Stream { gpu: self.current_gpu()?, seconds: 0.0 });
        Ok(handle)
    }

    fn stream(&mut self, handle: usize) -> Outcome<&mut Stream> {
        let gpu = self.current_gpu()?;
        let stream = self.streams.get_mut(&handle).ok_or(INVALID_HANDLE)?;
        require(stream.gpu == gpu, INVALID_CONTEXT).map(|()| stream)
    }

    pub fn wait_for(&mut self, stream: usize) -> Outcome {
        self.stream(stream)?;
        for buffer in self.buffers.values_mut() {
            buffer.busy_on.take_if(|busy_on| *busy_on == stream);
        }
        for event in self.events.values_mut() {
            event.is_done |= event.recorded.is_some_and(|(on, _)| on == stream);
        }
        Ok(())
    }

    pub fn destroy_stream(&mut self, handle: usize) -> Outcome {
        self.stream(handle)?;
        self.streams.remove(&handle);
        Ok(())
    }

    pub fn create_event(&mut self, flags: u32) -> Outcome<usize> {
        let (handle, has_timing) = (self.handle(), flags & DISABLE_TIMING == 0);
        self.events.insert(
            handle,
            Event { gpu: self.current_gpu()?, has_timing, recorded: None, is_done: false },
        );
        Ok(handle)
    }

    fn event(&mut self, handle: usize) -> Outcome<&mut Event> {
        let gpu = self.current_gpu()?;
        self.events.get_mut(&handle).filter(|event| event.gpu == gpu).ok_or(INVALID_HANDLE)
    }

    pub fn record(&mut self, event: usize, stream: usize) -> Outcome {
        let seconds = self.stream(stream)?.seconds;
        let event = self.event(event)?;
        (event.recorded, event.is_done) = (Some((stream, seconds)), false);
        Ok(())
    }

    pub fn elapsed_ms(&mut self, start: usize, stop: usize) -> Outcome<f32> {
        let mut seconds = |handle| {
            let event = self.event(handle)?;
            let (_, seconds) = event.recorded.filter(|_| event.has_timing).ok_or(INVALID_HANDLE)?;
            require(event.is_done, NOT_READY).map(|()| seconds)
        };
        let elapsed = seconds(stop)? - seconds(start)?;
        let stretch = self.settings.stretch[self.timings % self.settings.stretch.len()];
        self.timings += 1;
        Ok((elapsed * stretch * 1e3) as f32)
    }

    pub fn destroy_event(&mut self, handle: usize) -> Outcome {
        self.event(handle)?;
        self.events.remove(&handle);
        Ok(())
    }
}

pub fn require(holds: bool, otherwise: u32) -> Outcome {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn split(address: u64) -> (usize, usize) {
    ((address >> OFFSET_BITS) as usize, (address % (1 << OFFSET_BITS)) as usize)
}
