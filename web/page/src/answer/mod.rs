//! Any tool's answer: the sentence, key figures, findings, blocks, method and limits.

mod block;
mod body;
mod figure;
mod findings;
mod headline;
mod offer;
mod picture;
mod problems;
mod settings;
mod table;
mod tabs;
mod tasks;

pub use self::body::Body;
pub use self::findings::findings;
pub use self::headline::Headline;
pub use self::picture::FirstPicture;
