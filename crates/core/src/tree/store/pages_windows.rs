//! A reservation's pages on Windows, which charges for all that is committed, whether or not it is ever written.

#![expect(unsafe_code)]

use std::ops::Range;
use std::ptr::{self, NonNull};

use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_DECOMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc, VirtualFree,
};

pub struct Pages {
    start: NonNull<u8>,
    len: usize,
}

// SAFETY: this owns its address space, which any thread may free.
unsafe impl Send for Pages {}
// SAFETY: it hands out only a raw pointer, and any thread may commit or decommit.
unsafe impl Sync for Pages {}

impl Pages {
    /// Reserves address space. Large pages need a privilege that users don't have, so all of its pages are small.
    pub fn reserve(bytes: usize, _small_pages: usize) -> Option<Self> {
        // SAFETY: with no address given, the system chooses space that nothing uses.
        let start = unsafe { VirtualAlloc(ptr::null(), bytes, MEM_RESERVE, PAGE_READWRITE) };
        Some(Self { start: NonNull::new(start.cast())?, len: bytes })
    }

    pub fn commit(&self, bytes: Range<usize>) -> bool {
        assert!(bytes.start < bytes.end && bytes.end <= self.len);
        let first = self.start().wrapping_add(bytes.start);
        // SAFETY: the range is within the reservation. Pages that are committed already keep their contents.
        let committed = unsafe { VirtualAlloc(first.cast(), bytes.len(), MEM_COMMIT, PAGE_READWRITE) };
        !committed.is_null()
    }

    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// # Safety
    /// `bytes` must be one or more whole pages of this reservation, and nothing may refer to them.
    pub unsafe fn release(&self, bytes: Range<usize>) {
        // SAFETY: the caller has given these pages up. If the system refuses, they merely stay.
        unsafe { VirtualFree(self.start().add(bytes.start).cast(), bytes.len(), MEM_DECOMMIT) };
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: this is the start of the reservation, and nothing outlives the reservation that it points into.
        unsafe { VirtualFree(self.start().cast(), 0, MEM_RELEASE) };
    }
}
