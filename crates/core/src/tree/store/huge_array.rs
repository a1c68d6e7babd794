//! An array for a table that is read at random.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// An array that lies on huge pages where the system has them, so that a look-up waits only for its own cache line.
pub struct HugeArray<T>(MmapMut, PhantomData<T>);

impl<T: Pod> HugeArray<T> {
    pub fn zeroed(length: usize) -> Self {
        let map = MmapMut::map_anon(length * size_of::<T>())
            .unwrap_or_else(|_| handle_alloc_error(Layout::new::<T>()));
        // This is only a hint, and a kernel without huge pages refuses it.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Self(map, PhantomData)
    }
}

impl<T: Pod> Deref for HugeArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for HugeArray<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
