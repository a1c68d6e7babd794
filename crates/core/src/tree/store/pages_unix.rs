//! A reservation's pages on Unix, where the system commits each one when it is first written.

#![expect(unsafe_code)]

use std::ops::Range;

use memmap2::{MmapOptions, MmapRaw, UncheckedAdvice};

/// The size of a huge page on x86-64 and most ARM systems.
#[cfg(target_os = "linux")]
const HUGE_PAGE: usize = 2 << 20;

pub struct Pages(MmapRaw);

impl Pages {
    pub fn reserve(bytes: usize, small_pages: usize) -> Option<Self> {
        let map = MmapRaw::from(MmapOptions::new().len(bytes).no_reserve_swap().map_anon().ok()?);
        #[cfg(target_os = "linux")]
        if bytes >= small_pages + HUGE_PAGE {
            // This is only a hint, and a kernel without huge pages refuses it.
            let _ = map.advise_range(memmap2::Advice::HugePage, small_pages, bytes - small_pages);
        }
        #[cfg(not(target_os = "linux"))]
        let _ = small_pages;
        Some(Self(map))
    }

    pub fn commit(&self, _bytes: Range<usize>) -> bool {
        true
    }

    pub fn start(&self) -> *mut u8 {
        self.0.as_mut_ptr()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// # Safety
    /// `bytes` must be whole pages of this reservation, and nothing may refer to them.
    pub unsafe fn release(&self, bytes: Range<usize>) {
        // SAFETY: the caller has given these pages up. If the system refuses, they merely stay.
        let _ = unsafe { self.0.unchecked_advise_range(UncheckedAdvice::DontNeed, bytes.start, bytes.len()) };
    }
}
