//! How a reader is looking at a scene.

use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lens {
    /// Of the whole picture, in CSS pixels.
    pub width: f64,
    /// The stretch in view. The whole fabric runs from 0 to 1.
    pub range: [f64; 2],
    /// The further layers that are on, counted from 1.
    pub layers: Vec<u8>,
    /// The classing that gives links their colours.
    pub colour_by: usize,
    /// A classing, and the one class of it to show.
    pub alone: Option<(usize, u16)>,
    pub teams: Option<usize>,
    /// A story, and a phase of it.
    pub phase: Option<(usize, usize)>,
    /// The name of what is selected.
    pub chosen: Option<String>,
}

impl Lens {
    pub fn whole(width: f64) -> Self {
        Self {
            width,
            range: [0.0, 1.0],
            layers: Vec::new(),
            colour_by: 0,
            alone: None,
            teams: None,
            phase: None,
            chosen: None,
        }
    }
}
