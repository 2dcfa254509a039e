//! Work on a GPU's stream. Every method waits for what it queued, so no two streams ever race.

use std::ptr;

use cudarc::driver::sys;

use super::context::{Buffer, Context};
use crate::failure::Result;

pub struct Stream<'a> {
    context: &'a Context<'a>,
    handle: sys::CUstream,
}

struct Event<'a> {
    context: &'a Context<'a>,
    handle: sys::CUevent,
}

impl<'a> Stream<'a> {
    pub fn new(context: &'a Context) -> Result<Self> {
        let mut handle = ptr::null_mut();
        context.bind()?;
        // SAFETY: writes one handle to a local.
        unsafe {
            call!(cuStreamCreate(&mut handle, sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32))
        }?;
        Ok(Self { context, handle })
    }

    pub fn upload(&self, from: &[u8], to: &Buffer, offset: u64) -> Result<()> {
        let to = to.span(offset, from.len() as u64);
        // SAFETY: both spans are in bounds, and stay borrowed until the stream is idle.
        self.finish(|| unsafe {
            call!(cuMemcpyHtoDAsync_v2(to, from.as_ptr().cast(), from.len(), self.handle))
        })
    }

    pub fn download(&self, from: &Buffer, offset: u64, to: &mut [u8]) -> Result<()> {
        let from = from.span(offset, to.len() as u64);
        // SAFETY: both spans are in bounds, and stay borrowed until the stream is idle.
        self.finish(|| unsafe {
            call!(cuMemcpyDtoHAsync_v2(to.as_mut_ptr().cast(), from, to.len(), self.handle))
        })
    }

    pub fn zero(&self, buffer: &Buffer, bytes: u64) -> Result<()> {
        let address = buffer.span(0, bytes);
        // SAFETY: the span is in bounds, and stays borrowed until the stream is idle.
        self.finish(|| unsafe { call!(cuMemsetD8Async(address, 0, bytes as usize, self.handle)) })
    }

    pub fn copy(&self, from: &Buffer, to: &Buffer, bytes: u64, copies: u32) -> Result<()> {
        self.finish(|| self.queue_copies(from, to, bytes, copies))
    }

    /// The same between two events. Returns the seconds from one to the other.
    pub fn time_copy(&self, from: &Buffer, to: &Buffer, bytes: u64, copies: u32) -> Result<f64> {
        let (start, stop) = (Event::new(self.context)?, Event::new(self.context)?);
        // SAFETY: the event and the stream are alive, and share a context.
        let record = |event: &Event| unsafe { call!(cuEventRecord(event.handle, self.handle)) };
        self.finish(|| {
            record(&start)?;
            self.queue_copies(from, to, bytes, copies)?;
            record(&stop)
        })?;
        let mut milliseconds = 0.0;
        // SAFETY: both events are alive; writes one float to a local.
        unsafe { call!(cuEventElapsedTime(&mut milliseconds, start.handle, stop.handle)) }?;
        Ok(f64::from(milliseconds) / 1e3)
    }

    fn queue_copies(&self, from: &Buffer, to: &Buffer, bytes: u64, copies: u32) -> Result<()> {
        let (source, destination) = (from.span(0, bytes), to.span(0, bytes));
        let (from, to) = (from.context.handle, to.context.handle);
        // SAFETY: both spans are in bounds, and the callers keep them borrowed until the stream is
        // idle.
        let copy = |_| unsafe {
            call!(cuMemcpyPeerAsync(destination, to, source, from, bytes as usize, self.handle))
        };
        (0..copies).try_for_each(copy)
    }

    /// Queues work and waits for the stream, even if only part of the work was accepted.
    fn finish(&self, queue: impl FnOnce() -> Result<()>) -> Result<()> {
        self.context.bind()?;
        let queued = queue();
        // SAFETY: the stream is alive.
        queued.and(unsafe { call!(cuStreamSynchronize(self.handle)) })
    }
}

impl<'a> Event<'a> {
    fn new(context: &'a Context) -> Result<Self> {
        let mut handle = ptr::null_mut();
        context.bind()?;
        // SAFETY: writes one handle to a local.
        unsafe { call!(cuEventCreate(&mut handle, sys::CUevent_flags::CU_EVENT_DEFAULT as u32)) }?;
        Ok(Self { context, handle })
    }
}

impl Drop for Stream<'_> {
    fn drop(&mut self) {
        // SAFETY: the stream is ours, and this is the only place that destroys it.
        self.context.release(|| unsafe { call!(cuStreamDestroy_v2(self.handle)) });
    }
}

impl Drop for Event<'_> {
    fn drop(&mut self) {
        // SAFETY: the event is ours, and this is the only place that destroys it.
        self.context.release(|| unsafe { call!(cuEventDestroy_v2(self.handle)) });
    }
}
