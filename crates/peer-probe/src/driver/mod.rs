//! The CUDA driver behind a safe interface: loading it, checking its answers and asking about its
//! GPUs.
//!
//! This uses cudarc's raw bindings. Its safe buffers come from a memory pool, which enabling peer
//! access does not affect, and its safe copy queues extra work between the timing events.

/// Calls a driver function, and gives its code.
macro_rules! code_of {
    ($function:ident($($argument:expr),*)) => {{
        static ADDRESS: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
        let declared: unsafe fn($(code_of!(type_of $argument)),*) -> sys::CUresult = sys::$function;
        $crate::driver::check::look_up(declared, stringify!($function), &ADDRESS)($($argument),*)
    }};
    (type_of $argument:expr) => { _ };
}

/// Calls a driver function, and names it if it fails.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        $crate::driver::check::check(stringify!($function), code_of!($function($($argument),*)))
    };
}

mod check;
mod context;
mod device;
mod stream;

pub use check::is_poisoned;
pub use context::{Buffer, Context};
pub use device::{Driver, Gpu};
pub use stream::Stream;
