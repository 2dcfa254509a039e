//! The driver's answers as results.

use std::ffi::CStr;
use std::ptr;

use cudarc::driver::sys;

use crate::failure::Result;

pub fn check(function: &str, code: sys::CUresult) -> Result<()> {
    if code == sys::CUresult::CUDA_SUCCESS {
        return Ok(());
    }
    let mut text = ptr::null();
    // SAFETY: on success the driver points `text` at a static C string.
    let meaning = unsafe {
        let is_known = sys::cuGetErrorString(code, &mut text) == sys::CUresult::CUDA_SUCCESS
            && !text.is_null();
        if is_known { CStr::from_ptr(text) } else { c"no description" }
    };
    Err(format!("{function} returned {} ({})", code as u32, meaning.to_string_lossy()))
}
