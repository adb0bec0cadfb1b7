use super::{
    Values, Whole,
    kernels::{self, Loops, Scaling, Stride},
    values::Numbers,
};
use crate::Level;

/// The most bytes that a vector takes.
const WIDEST: usize = size_of::<[f32; 4]>();

/// How one vector is stored: a row of a schema's `encodings`, for one file.
#[derive(Clone, Copy, Debug)]
pub struct Coder {
    level: Level,
    lanes: usize,
    lane_size: usize,
    scaling: Scaling,
    loops: Loops,
    /// The loops for a divisor whose reciprocal would round.
    dividing_loops: Loops,
    order: [usize; 4],
    big_endian: bool,
}

impl Coder {
    const IN_ORDER: [usize; 4] = [0, 1, 2, 3];

    const fn new<const N: usize>(level: Level, lane_size: usize, loops: Loops) -> Self {
        const { assert!(N >= 1 && N <= 4, "a vector has one to four lanes") };
        let scaling = Scaling { bias: [0.0; 4], scale: [1.0; 4], divisor: [1.0; 4], least: [0; 4] };
        let order = Self::IN_ORDER;
        Self { level, lanes: N, lane_size, scaling, loops, dividing_loops: loops, order, big_endian: false }
    }

    /// `N` floats, which keep their bits.
    pub const fn floats<const N: usize>(level: Level) -> Self {
        Self::new::<N>(level, size_of::<f32>(), kernels::floats::<N>())
    }

    /// `N` IEEE halves.
    pub const fn halves<const N: usize>(level: Level) -> Self {
        Self::new::<N>(level, size_of::<crate::F16>(), kernels::halves::<N>())
    }

    /// `N` unsigned integers that stay integers.
    pub const fn integers<S: Whole + Into<u16>, const N: usize>(level: Level) -> Self {
        let loops = if size_of::<S>() == 1 { kernels::integers::<1, N>() } else { kernels::integers::<2, N>() };
        Self::new::<N>(level, size_of::<S>(), loops)
    }

    /// `N` integers that stand for floats.
    pub const fn scaled<S: Whole, const N: usize>(level: Level) -> Self {
        let (loops, dividing_loops) = match size_of::<S>() {
            1 => (kernels::scaled::<1, N, false>(), kernels::scaled::<1, N, true>()),
            _ => (kernels::scaled::<2, N, false>(), kernels::scaled::<2, N, true>()),
        };
        let mut coder = Self { dividing_loops, ..Self::new::<N>(level, size_of::<S>(), loops) };
        coder.scaling.least = [S::LEAST; 4];
        coder
    }

    /// Subtracts `bias` from each stored lane.
    pub const fn bias(mut self, bias: i32) -> Self {
        self.scaling.bias = [bias as f32; 4];
        self
    }

    /// Then multiplies it by `scale`.
    pub const fn scale(mut self, scale: f32) -> Self {
        self.scaling.scale = [scale; 4];
        self
    }

    /// Or divides it by `divisor`.
    pub const fn divisor(mut self, divisor: f32) -> Self {
        self.scaling.divisor = [divisor; 4];
        // Multiplying is quicker, and gives the same bits when the reciprocal is exact.
        let is_power_of_two = (divisor as u32).is_power_of_two() && divisor as u32 as f32 == divisor;
        if !is_power_of_two {
            self.loops = self.dividing_loops;
        }
        self
    }

    /// Exempts the last lane, a whole number of type `W`, from the bias and the factor given so far.
    pub const fn w<W: Whole>(mut self) -> Self {
        let (scaling, last) = (&mut self.scaling, self.lanes - 1);
        (scaling.bias[last], scaling.scale[last], scaling.divisor[last]) = (0.0, 1.0, 1.0);
        scaling.least[last] = W::LEAST;
        self
    }

    /// Gives the stored position of each lane.
    pub fn order<const N: usize>(mut self, order: [usize; N]) -> Self {
        self.order[..N].copy_from_slice(&order);
        self
    }

    /// Sets the byte order.
    pub const fn big_endian(mut self, big_endian: bool) -> Self {
        self.big_endian = big_endian;
        self
    }

    /// How well the encoding is known.
    pub const fn level(&self) -> Level {
        self.level
    }

    /// The number of lanes.
    pub const fn lanes(&self) -> usize {
        self.lanes
    }

    /// The number of bytes that a vector takes.
    pub const fn size(&self) -> usize {
        self.lanes * self.lane_size
    }

    /// Whether the lanes decode to integers, and not to floats.
    pub const fn is_integer(&self) -> bool {
        matches!(self.loops, Loops::Integers(..))
    }

    /// Whether an array has this encoding's number of lanes and kind of number.
    pub fn accepts(&self, array: &Values) -> bool {
        array.lanes() == self.lanes && self.is_integer() == matches!(array.numbers, Numbers::Integers(_))
    }

    /// A copy of an array that this encoding accepts: lanes are dropped, or added as zeros, and floats that
    /// must be integers are truncated.
    pub fn reshape(&self, array: &Values) -> Values {
        self.array_of(array.iter::<4>().flat_map(|vector| vector.into_iter().take(self.lanes)))
    }

    fn array_of(&self, numbers: impl Iterator<Item = f32>) -> Values {
        let numbers = match self.loops {
            Loops::Floats(..) => Numbers::Floats(numbers.collect()),
            Loops::Integers(..) => Numbers::Integers(numbers.map(|number| number as u16).collect()),
        };
        Values::new(self.lanes, numbers)
    }

    /// An empty array with room for `count` vectors.
    pub(super) fn array(&self, count: usize) -> Values {
        let numbers = match self.loops {
            Loops::Floats(..) => Numbers::Floats(Vec::with_capacity(count * self.lanes)),
            Loops::Integers(..) => Numbers::Integers(Vec::with_capacity(count * self.lanes)),
        };
        Values::new(self.lanes, numbers)
    }

    /// Decodes a block into the vectors that start at `first`, which become the array's last.
    pub(super) fn decode(&self, block: &[u8], step: usize, offset: usize, array: &mut Values, first: usize) {
        fn room<T: Copy + Default>(numbers: &mut Vec<T>, start: usize, end: usize) -> &mut [T] {
            numbers.resize(end, T::default());
            &mut numbers[start..]
        }
        let (start, end) = (first * self.lanes, (first + block.len() / step) * self.lanes);
        let mut run = |bytes: &[u8], at| match (self.loops, &mut array.numbers) {
            (Loops::Floats(decode, _), Numbers::Floats(all)) => decode(bytes, at, &self.scaling, room(all, start, end)),
            (Loops::Integers(decode, _), Numbers::Integers(all)) => {
                decode(bytes, at, &self.scaling, room(all, start, end))
            }
            _ => unreachable!("the coder made the array"),
        };
        let Some(places) = self.shuffle() else { return run(block, Stride { step, offset }) };
        let elements = block.chunks_exact(step);
        let plain: Vec<u8> = elements.flat_map(|element| places.iter().map(move |at| element[offset + at])).collect();
        run(&plain, Stride { step: self.size(), offset: 0 });
    }

    /// Fills a block from the vectors that start at `first`, and says whether they all fit.
    pub(super) fn encode(&self, block: &mut [u8], step: usize, offset: usize, array: &Values, first: usize) -> bool {
        let count = block.len() / step;
        let range = first * self.lanes..(first + count) * self.lanes;
        let run = |bytes: &mut [u8], at| match (self.loops, &array.numbers) {
            (Loops::Floats(_, encode), Numbers::Floats(numbers)) => encode(bytes, at, &self.scaling, &numbers[range]),
            (Loops::Integers(_, encode), Numbers::Integers(numbers)) => {
                encode(bytes, at, &self.scaling, &numbers[range])
            }
            _ => unreachable!("the coder accepts the array"),
        };
        let Some(places) = self.shuffle() else { return run(block, Stride { step, offset }) };
        let mut plain = vec![0; count * self.size()];
        let fits = run(&mut plain, Stride { step: self.size(), offset: 0 });
        for (element, vector) in block.chunks_exact_mut(step).zip(plain.chunks_exact(self.size())) {
            places.iter().zip(vector).for_each(|(at, &byte)| element[offset + at] = byte);
        }
        fits
    }

    /// The first vector from `first` on that does not fit, and its lane.
    pub(super) fn first_unfit(&self, array: &Values, first: usize) -> Option<(usize, usize)> {
        let fits = |array: &Values, index| self.encode(&mut [0; WIDEST], WIDEST, 0, array, index);
        let index = (first..array.len()).find(|&index| !fits(array, index))?;
        // Zero is in every row's range, so a lane can be tried alone.
        let alone = |lane| {
            let only = array.get::<4>(index).into_iter().take(self.lanes).enumerate();
            self.array_of(only.map(|(at, number)| if at == lane { number } else { 0.0 }))
        };
        Some((index, (0..self.lanes).find(|&lane| !fits(&alone(lane), 0))?))
    }

    /// Where each byte of the little-endian lanes, in order, is stored, unless that is where it is.
    #[inline]
    fn shuffle(&self) -> Option<Vec<usize>> {
        let (size, swaps) = (self.lane_size, self.big_endian && self.lane_size > 1);
        let window = |byte| self.order[byte / size] * size + if swaps { size - 1 - byte % size } else { byte % size };
        (swaps || self.order != Self::IN_ORDER).then(|| (0..self.size()).map(window).collect())
    }
}
