//! The offsets in a record that depend on the file.

/// Where each part of varying size ends in one record. They are found in one pass when the record is read, so that
/// reaching a later field costs no more than reaching the first.
#[derive(Clone, Copy, Debug)]
pub struct Anchors<const N: usize>([u32; N]);

impl<const N: usize> Anchors<N> {
    /// The offset that is `bytes` after an anchor.
    #[inline]
    pub fn get(&self, anchor: usize, bytes: usize) -> usize {
        (self.0[anchor] as usize).saturating_add(bytes)
    }

    /// Sets an anchor.
    #[inline]
    pub fn set(&mut self, anchor: usize, offset: usize) {
        self.0[anchor] = u32::try_from(offset).unwrap_or(u32::MAX);
    }
}

impl<const N: usize> Default for Anchors<N> {
    /// Anchors past the end of any file, so that what follows one reads as zeros until it is set.
    #[inline]
    fn default() -> Self {
        Self([u32::MAX; N])
    }
}
