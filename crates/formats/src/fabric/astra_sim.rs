//! The network file of ASTRA-sim's analytical back end.

use fabricalc_model::units::Gbs;

/// One level of switches.
pub struct Dimension {
    pub members: u32,
    /// For each GPU.
    pub rate: Gbs,
    /// From one GPU to another.
    pub latency_ns: f64,
}

/// Innermost first. A dimension of one member is left out, as ASTRA-sim refuses it; `None` if that
/// leaves nothing.
pub fn write(dimensions: &[Dimension]) -> Option<String> {
    let kept: Vec<&Dimension> =
        dimensions.iter().filter(|dimension| dimension.members > 1).collect();
    let row = |key: &str, value: &dyn Fn(&Dimension) -> String, note: &str| {
        let values: Vec<String> = kept.iter().map(|dimension| value(dimension)).collect();
        format!("{key}: [ {} ]{note}\n", values.join(", "))
    };
    let rows = [
        row("topology", &|_| "Switch".into(), ""),
        row("npus_count", &|dimension| dimension.members.to_string(), ""),
        row(
            "bandwidth",
            &|dimension| gibibytes(dimension.rate),
            "  # 2^30 bytes a second; oversubscription lowers it",
        ),
        row(
            "latency",
            &|dimension| (dimension.latency_ns / 2.0).to_string(),
            "  # ns a hop, two hops a switch; assumed",
        ),
    ];
    (!kept.is_empty()).then(|| rows.concat())
}

/// Two decimals, or as many as keep a small rate above zero.
fn gibibytes(rate: Gbs) -> String {
    let rate = rate.bytes_per_s() / f64::from(1 << 30);
    let places = if rate < 1.0 { 12 } else { 2 };
    format!("{rate:.places$}")
}
