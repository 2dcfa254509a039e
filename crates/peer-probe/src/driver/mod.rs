//! The CUDA driver behind a safe interface: loading it, checking its answers and asking about its
//! GPUs.
//!
//! This uses cudarc's raw bindings. Its safe buffers come from a memory pool, which enabling peer
//! access does not affect, and its safe copy queues extra work between the timing events.

/// Calls a driver function, and names it if it fails.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        $crate::driver::check::check(stringify!($function), sys::$function($($argument),*))
    };
}

mod check;
mod context;
mod device;
mod stream;

pub use context::{Buffer, Context};
pub use device::{Driver, Gpu};
pub use stream::Stream;
