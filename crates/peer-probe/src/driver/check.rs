//! Calling the driver, and its answers as results.
//!
//! cudarc declares each function as returning an enum of one CUDA version's codes. A later driver
//! has more, and to get one of those as that enum is undefined behaviour. So only the arguments'
//! types are taken from cudarc, and the answer is a plain number.

use std::ffi::{CStr, c_char};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{mem, ptr};

use cudarc::driver::sys;

use crate::failure::Result;

/// After these, `cuda.h` says that all further work fails until the process is restarted:
/// uncorrectable and contained errors, and every kind of fault on the device.
const POISONING: [u32; 14] = [214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 911];

static IS_POISONED: AtomicBool = AtomicBool::new(false);

/// A function as cudarc declares it.
pub trait Declared {
    /// The same as the driver has it.
    type Raw;
}

macro_rules! declared {
    ($(($($argument:ident)+))+) => {$(
        impl<$($argument),+> Declared for unsafe fn($($argument),+) -> sys::CUresult {
            type Raw = unsafe extern "C" fn($($argument),+) -> u32;
        }
    )+};
}

declared!((A)(A B)(A B C)(A B C D)(A B C D E)(A B C D E F));

/// # Safety
/// `name` must be that of the function which is given, and the driver must be loaded and have it.
pub unsafe fn look_up<F: Declared>(_: F, name: &str, address: &OnceLock<usize>) -> F::Raw {
    // SAFETY: the caller vouches for the symbol, and a function pointer is as wide as an address.
    unsafe {
        let find = || *sys::culib().get::<usize>(name.as_bytes()).expect("loading checked for it");
        mem::transmute_copy(address.get_or_init(find))
    }
}

pub fn check(function: &str, code: u32) -> Result<()> {
    if code == 0 {
        return Ok(());
    }
    IS_POISONED.fetch_or(POISONING.contains(&code), Ordering::Relaxed);
    type Describe = unsafe extern "C" fn(u32, *mut *const c_char) -> u32;
    let mut text = ptr::null();
    // SAFETY: on success the driver points `text` at a static C string.
    let meaning = unsafe {
        let describe = sys::culib().get::<Describe>(b"cuGetErrorString");
        let is_known = describe.is_ok_and(|describe| describe(code, &mut text) == 0);
        if is_known && !text.is_null() { CStr::from_ptr(text) } else { c"no description" }
    };
    Err(format!("{function} returned {code} ({})", meaning.to_string_lossy()))
}

/// Whether an error has left this process unable to use any GPU.
pub fn is_poisoned() -> bool {
    IS_POISONED.load(Ordering::Relaxed)
}
