//! A GPU's context, its memory and its access to a peer, each released when dropped.

use std::ptr;

use cudarc::driver::sys;

use super::check::check;
use super::device::{Driver, Gpu};
use crate::failure::Result;

pub struct Context<'a> {
    driver: &'a Driver,
    device: sys::CUdevice,
    pub(super) handle: sys::CUcontext,
}

pub struct Buffer<'a> {
    pub(super) context: &'a Context<'a>,
    address: sys::CUdeviceptr,
    bytes: u64,
}

/// One direction of peer access.
pub struct PeerAccess<'a> {
    from: &'a Context<'a>,
    to: &'a Context<'a>,
}

impl<'a> Context<'a> {
    pub fn open(gpu: &Gpu<'a>) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: writes one handle to a local.
        unsafe { call!(cuDevicePrimaryCtxRetain(&mut handle, gpu.handle)) }?;
        Ok(Self { driver: gpu.driver, device: gpu.handle, handle })
    }

    /// Makes this the context that the next calls act on.
    pub(super) fn bind(&self) -> Result<()> {
        // SAFETY: the context is retained while `self` lives.
        unsafe { call!(cuCtxSetCurrent(self.handle)) }
    }

    /// Runs a destructor's call in this context, and keeps its failure for
    /// [`Driver::check_releases`].
    pub(super) fn release(&self, call: impl FnOnce() -> Result<()>) {
        self.driver.note_release(self.bind().and_then(|()| call()));
    }

    pub fn free_bytes(&self) -> Result<u64> {
        let (mut free, mut total) = (0, 0);
        self.bind()?;
        // SAFETY: writes two integers to locals.
        unsafe { call!(cuMemGetInfo_v2(&mut free, &mut total)) }?;
        Ok(free as u64)
    }

    pub fn allocate(&self, bytes: u64) -> Result<Buffer<'_>> {
        let mut address = 0;
        self.bind()?;
        // SAFETY: writes one address to a local.
        unsafe { call!(cuMemAlloc_v2(&mut address, bytes as usize)) }?;
        Ok(Buffer { context: self, address, bytes })
    }

    pub fn can_access(&self, peer: &Context) -> Result<bool> {
        let mut answer = 0;
        // SAFETY: writes one integer to a local.
        unsafe { call!(cuDeviceCanAccessPeer(&mut answer, self.device, peer.device)) }?;
        Ok(answer != 0)
    }

    pub fn access(&'a self, peer: &'a Context) -> Result<PeerAccess<'a>> {
        self.bind()?;
        // SAFETY: the peer's context is retained while it is borrowed.
        let code = unsafe { code_of!(cuCtxEnablePeerAccess(peer.handle, 0)) };
        if code != sys::CUresult::CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED as u32 {
            check("cuCtxEnablePeerAccess", code)?;
        }
        Ok(PeerAccess { from: self, to: peer })
    }
}

impl Buffer<'_> {
    /// The address of a span, which must lie inside the buffer.
    pub(super) fn span(&self, offset: u64, length: u64) -> sys::CUdeviceptr {
        assert!(offset + length <= self.bytes, "a span leaves its buffer");
        self.address + offset
    }
}

impl PeerAccess<'_> {
    /// Drops it, for a caller who must know that access is really off.
    pub fn disable(self) -> Result<()> {
        let driver = self.from.driver;
        drop(self);
        driver.check_releases()
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        // SAFETY: balances the retain in `open`; whatever borrowed the context is gone.
        self.driver.note_release(unsafe { call!(cuDevicePrimaryCtxRelease_v2(self.device)) });
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        // SAFETY: the allocation is ours, and this is the only place that frees it.
        self.context.release(|| unsafe { call!(cuMemFree_v2(self.address)) });
    }
}

impl Drop for PeerAccess<'_> {
    fn drop(&mut self) {
        // SAFETY: the peer's context is retained while it is borrowed.
        self.from.release(|| unsafe { call!(cuCtxDisablePeerAccess(self.to.handle)) });
    }
}
