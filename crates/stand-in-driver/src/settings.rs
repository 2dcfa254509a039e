//! The imitated machine, as the `STAND_IN_*` variables describe it.

use std::env;
use std::str::FromStr;

/// Source and destination, as CUDA ordinals.
pub type Route = (usize, usize);

pub struct Settings {
    /// The PCI bus of each GPU.
    pub buses: Vec<u8>,
    pub free_bytes: usize,
    pub l2_bytes: i32,
    pub peer_gbs: f64,
    pub staged_gbs: f64,
    pub local_gbs: f64,
    pub slow: Vec<Route>,
    pub slow_gbs: f64,
    pub latency_us: f64,
    /// Successive timings are multiplied by these, round and round.
    pub stretch: Vec<f64>,
    pub no_peer: Vec<Route>,
    pub enabled: Vec<Route>,
    pub flip: Vec<Route>,
    pub lose: Vec<Route>,
    pub fail: Option<Fault>,
    pub ledger: Option<String>,
}

/// The `nth` call of `function`, counted from 1, returns `code`.
pub struct Fault {
    pub function: String,
    pub nth: u32,
    pub code: u32,
}

impl Settings {
    pub fn from_environment() -> Result<Self, String> {
        let gpus: u8 = number("GPUS", 4)?;
        let buses = variable("BUSES", |text| list(text, |bus| u8::from_str_radix(bus, 16).ok()))?;
        let buses = buses.unwrap_or_else(|| (0..gpus).map(|gpu| gpu + 1).collect());
        let routes =
            |name| variable(name, |text| routes(text, buses.len())).map(Option::unwrap_or_default);
        Ok(Self {
            free_bytes: number("FREE_BYTES", 16 << 20)?,
            l2_bytes: number("L2_BYTES", 64 << 10)?,
            peer_gbs: number("PEER_GBS", 200.0)?,
            staged_gbs: number("STAGED_GBS", 10.0)?,
            local_gbs: number("LOCAL_GBS", 1000.0)?,
            slow: routes("SLOW")?,
            slow_gbs: number("SLOW_GBS", 25.0)?,
            latency_us: number("LATENCY_US", 0.0)?,
            stretch: variable("STRETCH", |text| list(text, |factor| factor.parse().ok()))?
                .unwrap_or(vec![1.0]),
            no_peer: routes("NO_PEER")?,
            enabled: routes("ENABLED")?,
            flip: routes("FLIP")?,
            lose: routes("LOSE")?,
            fail: variable("FAIL", fault)?,
            ledger: env::var("STAND_IN_LEDGER").ok(),
            buses,
        })
    }
}

fn variable<T>(name: &str, read: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
    let text = env::var(format!("STAND_IN_{name}")).ok();
    text.map(|text| read(&text).ok_or(format!("cannot read STAND_IN_{name}={text:?}"))).transpose()
}

fn number<T: FromStr>(name: &str, default: T) -> Result<T, String> {
    Ok(variable(name, |text| text.parse().ok())?.unwrap_or(default))
}

fn list<T>(text: &str, read: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    text.split(',').map(read).collect()
}

/// `1-2,3-0` or `all`.
fn routes(text: &str, gpus: usize) -> Option<Vec<Route>> {
    if text == "all" {
        return Some(
            (0..gpus)
                .flat_map(|a| (0..gpus).map(move |b| (a, b)))
                .filter(|(a, b)| a != b)
                .collect(),
        );
    }
    let gpu = |text: &str| text.parse().ok().filter(|&gpu| gpu < gpus);
    list(text, |route| route.split_once('-').and_then(|(a, b)| gpu(a).zip(gpu(b))))
}

/// `cuInit:1:100`.
fn fault(text: &str) -> Option<Fault> {
    let (function, rest) = text.split_once(':')?;
    let (nth, code) = rest.split_once(':')?;
    Some(Fault { function: function.to_owned(), nth: nth.parse().ok()?, code: code.parse().ok()? })
}
