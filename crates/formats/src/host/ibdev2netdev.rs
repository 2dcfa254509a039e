//! `ibdev2netdev`, which names each port's network interface.

use super::words::add_each_host;
use crate::found::{Content, Found};
use crate::observed::{Port, State};
use crate::stream::Stream;

pub fn read(stream: &Stream, found: &mut Found) {
    let ports = stream.lines().filter_map(|(line, text)| port(line, text)).collect();
    add_each_host(
        found,
        "ibdev2netdev",
        ports,
        |port| (port.line, Some((port.name(), port.interface.clone()))),
        Content::Ports,
    );
}

/// `mlx5_0 port 1 ==> ib0 (Up)`, or with `-v` `ADDRESS mlx5_0 (MT4129 - ...) ... port 1 (ACTIVE)
/// ==> ib0 (Up)`. The last word is the interface's state, which RDMA does not need.
fn port(line: usize, text: &str) -> Option<Port> {
    let (left, right) = text.split_once(" ==> ")?;
    let (adapter, rest) = left.rsplit_once(" port ")?;
    let (number, state) = rest.split_once(' ').unwrap_or((rest, ""));
    let mut words = adapter.split_ascii_whitespace().skip_while(|word| word.contains(':'));
    Some(Port {
        line,
        device: words.next()?.to_owned(),
        number: number.parse().ok()?,
        model: words.next().and_then(|word| word.strip_prefix('(')).map(str::to_owned),
        state: State::read(state.trim_matches(['(', ')', ' ']), ""),
        interface: right.split_ascii_whitespace().next().map(str::to_owned),
        ..Port::default()
    })
}
