/// An array of vectors with one to four lanes.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    lanes: usize,
    pub(super) numbers: Numbers,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Numbers {
    Floats(Vec<f32>),
    Integers(Vec<u16>),
}

impl Values {
    pub(super) fn new(lanes: usize, numbers: Numbers) -> Self {
        Self { lanes, numbers }
    }

    /// The number of lanes in a vector.
    pub fn lanes(&self) -> usize {
        self.lanes
    }

    /// The number of vectors.
    pub fn len(&self) -> usize {
        match &self.numbers {
            Numbers::Floats(numbers) => numbers.len() / self.lanes,
            Numbers::Integers(numbers) => numbers.len() / self.lanes,
        }
    }

    /// Whether there is no vector.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The vectors, if they are floats with `N` lanes.
    pub fn floats<const N: usize>(&self) -> Option<&[[f32; N]]> {
        match &self.numbers {
            Numbers::Floats(numbers) if self.lanes == N => Some(numbers.as_chunks().0),
            _ => None,
        }
    }

    /// The vectors to change, if they are floats with `N` lanes.
    pub fn floats_mut<const N: usize>(&mut self) -> Option<&mut [[f32; N]]> {
        match &mut self.numbers {
            Numbers::Floats(numbers) if self.lanes == N => Some(numbers.as_chunks_mut().0),
            _ => None,
        }
    }

    /// The vectors, if they are integers with `N` lanes.
    pub fn integers<const N: usize>(&self) -> Option<&[[u16; N]]> {
        match &self.numbers {
            Numbers::Integers(numbers) if self.lanes == N => Some(numbers.as_chunks().0),
            _ => None,
        }
    }

    /// Every lane of every vector to change, if they are integers.
    pub fn integers_mut(&mut self) -> Option<&mut [u16]> {
        match &mut self.numbers {
            Numbers::Integers(numbers) => Some(numbers),
            Numbers::Floats(_) => None,
        }
    }

    /// The first `N` lanes of a vector of any shape, as floats. Lanes that it lacks are zero.
    ///
    /// # Panics
    /// If there is no such vector.
    #[inline]
    pub fn get<const N: usize>(&self, index: usize) -> [f32; N] {
        let lanes = index * self.lanes..(index + 1) * self.lanes;
        match &self.numbers {
            Numbers::Floats(numbers) => padded(&numbers[lanes]),
            Numbers::Integers(numbers) => padded(&numbers[lanes]),
        }
    }

    /// Every vector, as [`get`](Self::get) gives it.
    pub fn iter<const N: usize>(&self) -> impl ExactSizeIterator<Item = [f32; N]> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }
}

#[inline]
fn padded<T: Copy + Into<f32>, const N: usize>(lanes: &[T]) -> [f32; N] {
    std::array::from_fn(|lane| lanes.get(lane).map_or(0.0, |&number| number.into()))
}

impl<const N: usize> From<Vec<[f32; N]>> for Values {
    fn from(vectors: Vec<[f32; N]>) -> Self {
        const { assert!(N >= 1 && N <= 4, "a vector has one to four lanes") };
        Self::new(N, Numbers::Floats(vectors.into_flattened()))
    }
}

impl<const N: usize> From<Vec<[u16; N]>> for Values {
    fn from(vectors: Vec<[u16; N]>) -> Self {
        const { assert!(N >= 1 && N <= 4, "a vector has one to four lanes") };
        Self::new(N, Numbers::Integers(vectors.into_flattened()))
    }
}
