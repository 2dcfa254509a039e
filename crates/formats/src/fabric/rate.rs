//! InfiniBand's widths and speeds, as in `4xNDR`.

use fabricalc_model::units::Gbps;

/// Nominal Gb/s a lane.
const SPEEDS: [(&str, f64); 9] = [
    ("XDR", 200.0),
    ("NDR", 100.0),
    ("HDR", 50.0),
    ("EDR", 25.0),
    ("FDR", 14.0),
    ("QDR", 10.0),
    ("FDR10", 10.0),
    ("DDR", 5.0),
    ("SDR", 2.5),
];
/// The usual width comes first.
const WIDTHS: [(&str, f64); 5] = [("4", 4.0), ("2", 2.0), ("1", 1.0), ("8", 8.0), ("12", 12.0)];

pub fn read(word: &str) -> Option<Gbps> {
    let (width, speed) = word.split_once(['x', 'X'])?;
    let look_up = |table: &[(&str, f64)], name| {
        table.iter().find(|row| row.0.eq_ignore_ascii_case(name)).map(|row| row.1)
    };
    Some(Gbps(look_up(&WIDTHS, width)? * look_up(&SPEEDS, speed)?))
}

/// From a width such as `4X`, and a lane's Gb/s as it is signalled, such as 25.78125.
pub fn of_lanes(width: &str, lane: &str) -> Option<Gbps> {
    let lanes = WIDTHS.iter().find(|own| own.0 == width.trim_end_matches(['x', 'X']))?.1;
    let signalled: f64 = lane.parse().ok()?;
    let nominal = SPEEDS.iter().find(|(_, own)| (1.0..1.1).contains(&(signalled / own)));
    Some(Gbps(lanes * nominal?.1))
}

pub fn word(rate: Gbps) -> Option<String> {
    WIDTHS.iter().find_map(|(width, lanes)| {
        SPEEDS
            .iter()
            .find(|(_, lane)| lanes * lane == rate.0)
            .map(|(speed, _)| format!("{width}x{speed}"))
    })
}
