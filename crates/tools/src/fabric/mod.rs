//! What the tools that work on a fabric share: its failures, and its pictures.

pub mod diagram;
pub mod faceplate;
pub mod marks;
pub mod subject;
