//! Loading the driver, and asking about its GPUs.

use std::cell::Cell;
use std::ffi::c_char;

use cudarc::driver::sys;

use crate::failure::Result;

/// Every function that the probe calls. Each is looked up at its first use, so loading checks that
/// none is missing.
const FUNCTIONS: &str = "\
    cuInit cuDriverGetVersion cuGetErrorString cuDeviceGetCount cuDeviceGet cuDeviceGetAttribute \
                         cuDeviceGetName cuDeviceGetUuid_v2 cuDeviceGetPCIBusId \
                         cuDevicePrimaryCtxRetain cuDevicePrimaryCtxRelease_v2 cuCtxSetCurrent \
                         cuDeviceCanAccessPeer cuCtxEnablePeerAccess cuCtxDisablePeerAccess \
                         cuMemGetInfo_v2 cuMemAlloc_v2 cuMemFree_v2 cuMemsetD8Async \
                         cuMemcpyHtoDAsync_v2 cuMemcpyDtoHAsync_v2 cuMemcpyPeerAsync \
                         cuStreamCreate cuStreamSynchronize cuStreamDestroy_v2 cuEventCreate \
                         cuEventRecord cuEventElapsedTime cuEventDestroy_v2";

/// A loaded and initialised driver.
pub struct Driver {
    /// The first failure in a destructor, which has no caller to tell.
    release_failure: Cell<Option<String>>,
}

pub struct Gpu<'a> {
    pub(super) driver: &'a Driver,
    pub(super) handle: sys::CUdevice,
    pub ordinal: u32,
}

impl Driver {
    pub fn load() -> Result<Self> {
        // SAFETY: loading runs the initialisers of the machine's CUDA driver, which we must trust
        // to use it at all.
        let library = unsafe { sys::is_culib_present().then(|| sys::culib()) };
        let library = library.ok_or("no NVIDIA driver found: libcuda.so.1 cannot be loaded")?;
        // SAFETY: the symbol is only looked up, never used at this type.
        let is_missing =
            |name: &&str| unsafe { library.get::<*const ()>(name.as_bytes()).is_err() };
        if let Some(name) = FUNCTIONS.split(' ').find(is_missing) {
            return Err(format!(
                "the NVIDIA driver has no {name}; one for CUDA 11.4 or later is needed"
            ));
        }
        // SAFETY: takes no pointer.
        unsafe { call!(cuInit(0)) }
            .map_err(|failure| format!("the NVIDIA driver did not start: {failure}"))?;
        Ok(Self { release_failure: Cell::new(None) })
    }

    pub fn version(&self) -> Result<String> {
        let mut version = 0;
        // SAFETY: writes one integer to a local.
        unsafe { call!(cuDriverGetVersion(&mut version)) }?;
        Ok(format!("{}.{}", version / 1000, version % 1000 / 10))
    }

    pub fn gpus(&self) -> Result<Vec<Gpu<'_>>> {
        let mut count = 0;
        // SAFETY: writes one integer to a local.
        unsafe { call!(cuDeviceGetCount(&mut count)) }?;
        let gpu = |ordinal| {
            let mut handle = 0;
            // SAFETY: writes one integer to a local.
            unsafe { call!(cuDeviceGet(&mut handle, ordinal)) }?;
            Ok(Gpu { driver: self, handle, ordinal: ordinal as u32 })
        };
        (0..count).map(gpu).collect()
    }

    /// Fails if anything could not be released since the last check.
    pub fn check_releases(&self) -> Result<()> {
        self.release_failure.take().map_or(Ok(()), Err)
    }

    pub(super) fn note_release(&self, outcome: Result<()>) {
        self.release_failure.set(self.release_failure.take().or(outcome.err()));
    }
}

impl Gpu<'_> {
    pub fn name(&self) -> Result<String> {
        // SAFETY: `text` offers `room` bytes at `out`.
        text(|out, room| unsafe { call!(cuDeviceGetName(out, room, self.handle)) })
    }

    pub fn bus_id(&self) -> Result<String> {
        // SAFETY: `text` offers `room` bytes at `out`.
        text(|out, room| unsafe { call!(cuDeviceGetPCIBusId(out, room, self.handle)) })
    }

    pub fn l2_bytes(&self) -> Result<u64> {
        let (mut bytes, attribute) =
            (0, sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
        // SAFETY: writes one integer to a local.
        unsafe { call!(cuDeviceGetAttribute(&mut bytes, attribute, self.handle)) }?;
        Ok(bytes.max(0) as u64)
    }

    pub fn uuid(&self) -> Result<[u8; 16]> {
        let mut uuid = sys::CUuuid { bytes: [0; 16] };
        // SAFETY: writes one UUID to a local.
        unsafe { call!(cuDeviceGetUuid_v2(&mut uuid, self.handle)) }?;
        Ok(uuid.bytes.map(|byte| byte.to_ne_bytes()[0]))
    }
}

fn text(fill: impl FnOnce(*mut c_char, i32) -> Result<()>) -> Result<String> {
    let mut bytes = [0u8; 256];
    fill(bytes.as_mut_ptr().cast(), bytes.len() as i32)?;
    Ok(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
        .into_owned())
}
