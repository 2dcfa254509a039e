//! The driver's C functions. Handles are integers of a pointer's width, and a result is written
//! through a reference.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::machine::{INVALID_VALUE, Machine, NOT_INITIALIZED, Outcome, require};
use crate::settings::Settings;

const L2_CACHE_SIZE: u32 = 38;
const CUDA_12_4: i32 = 12040;

type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

static MACHINE: LazyLock<Option<Mutex<Machine>>> = LazyLock::new(|| {
    let settings =
        Settings::from_environment().inspect_err(|problem| eprintln!("stand-in driver: {problem}"));
    settings.ok().map(Machine::new).map(Mutex::new)
});

macro_rules! export {
    ($($name:ident($($argument:ident: $type:ty),*) $body:expr;)*) => {$(
        // SAFETY: the name is the driver's own, and a process loads this library in the driver's
        // place.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> u32 {
            let Some(machine) = &*MACHINE else { return NOT_INITIALIZED };
            let mut machine = machine.lock().unwrap_or_else(PoisonError::into_inner);
            machine.call(stringify!($name), $body).err().unwrap_or(0)
        }
    )*};
}

export! {
    cuInit(flags: u32) |m| require(flags == 0, INVALID_VALUE).and(m.init());
    cuDriverGetVersion(out: Out<i32>) |_| put(out, CUDA_12_4);
    cuDeviceGetCount(out: Out<i32>) |m| put(out, m.settings.buses.len() as i32);
    cuDeviceGet(out: Out<i32>, ordinal: i32) |m| put(out, m.gpu(ordinal)? as i32);
    cuDeviceGetUuid_v2(out: Out<[u8; 16]>, device: i32) |m| put(out, [0xf0 ^ m.gpu(device)? as u8; 16]);
    cuDeviceGetAttribute(out: Out<i32>, attribute: u32, device: i32) |m| {
        m.gpu(device)?;
        require(attribute == L2_CACHE_SIZE, INVALID_VALUE)?;
        put(out, m.settings.l2_bytes)
    };
    cuDeviceGetName(out: *mut u8, room: i32, device: i32) |m| {
        m.gpu(device)?;
        // SAFETY: the caller offers `room` bytes at `out`.
        unsafe { put_text(out, room, "Stand-in GPU (not real)") }
    };
    cuDeviceGetPCIBusId(out: *mut u8, room: i32, device: i32) |m| {
        let address = format!("0000:{:02X}:00.0", m.settings.buses[m.gpu(device)?]);
        // SAFETY: the caller offers `room` bytes at `out`.
        unsafe { put_text(out, room, &address) }
    };

    cuDevicePrimaryCtxRetain(out: Out<usize>, device: i32) |m| put(out, m.retain(device)?);
    cuDevicePrimaryCtxRelease_v2(device: i32) |m| m.release(device);
    cuCtxSetCurrent(context: usize) |m| m.set_current(context);

    cuDeviceCanAccessPeer(out: Out<i32>, from: i32, to: i32) |m| {
        put(out, m.can_access((m.gpu(from)?, m.gpu(to)?)).into())
    };
    cuCtxEnablePeerAccess(peer: usize, flags: u32) |m| {
        require(flags == 0, INVALID_VALUE).and_then(|()| m.enable_peer(peer))
    };
    cuCtxDisablePeerAccess(peer: usize) |m| m.disable_peer(peer);

    cuMemGetInfo_v2(free: Out<usize>, all: Out<usize>) |m| {
        put(free, m.free_bytes()?).and(put(all, m.settings.free_bytes))
    };
    cuMemAlloc_v2(out: Out<u64>, bytes: usize) |m| put(out, m.allocate(bytes)?);
    cuMemFree_v2(address: u64) |m| m.free(address);
    cuMemsetD8Async(to: u64, value: u8, bytes: usize, stream: usize) |m| {
        m.memory(to, bytes, stream).map(|it| it.fill(value))
    };
    cuMemcpyHtoDAsync_v2(to: u64, from: *const u8, bytes: usize, stream: usize) |m| {
        let to = m.memory(to, bytes, stream)?;
        // SAFETY: the caller offers `bytes` bytes at `from`, and never sees the memory behind `to`.
        unsafe { ptr::copy_nonoverlapping(from, to.as_mut_ptr(), bytes) };
        Ok(())
    };
    cuMemcpyDtoHAsync_v2(to: *mut u8, from: u64, bytes: usize, stream: usize) |m| {
        let from = m.memory(from, bytes, stream)?;
        // SAFETY: the caller offers `bytes` bytes at `to`, and never sees the memory behind `from`.
        unsafe { ptr::copy_nonoverlapping(from.as_ptr(), to, bytes) };
        Ok(())
    };
    cuMemcpyPeerAsync(to: u64, to_context: usize, from: u64, from_context: usize, bytes: usize, stream: usize) |m| {
        m.copy((from_context, from), (to_context, to), bytes, stream)
    };

    cuStreamCreate(out: Out<usize>, _flags: u32) |m| put(out, m.create_stream()?);
    cuStreamSynchronize(stream: usize) |m| m.wait_for(stream);
    cuStreamDestroy_v2(stream: usize) |m| m.destroy_stream(stream);

    cuEventCreate(out: Out<usize>, flags: u32) |m| put(out, m.create_event(flags)?);
    cuEventRecord(event: usize, stream: usize) |m| m.record(event, stream);
    cuEventElapsedTime(out: Out<f32>, start: usize, stop: usize) |m| put(out, m.elapsed_ms(start, stop)?);
    cuEventDestroy_v2(event: usize) |m| m.destroy_event(event);
}

// SAFETY: as in `export!`. This one answers even when the machine could not be set up.
#[unsafe(no_mangle)]
extern "C" fn cuGetErrorString(_code: u32, out: Out<*const c_char>) -> u32 {
    put(out, c"error from the stand-in driver".as_ptr()).err().unwrap_or(0)
}

fn put<T>(out: Out<T>, value: T) -> Outcome {
    out.ok_or(INVALID_VALUE)?.write(value);
    Ok(())
}

/// # Safety
/// `out` must have `room` writable bytes.
unsafe fn put_text(out: *mut u8, room: i32, text: &str) -> Outcome {
    let text = format!("{text}\0");
    require(text.len() as i32 <= room, INVALID_VALUE)?;
    // SAFETY: the text fits, as just checked.
    unsafe { ptr::copy_nonoverlapping(text.as_ptr(), out, text.len()) };
    Ok(())
}
