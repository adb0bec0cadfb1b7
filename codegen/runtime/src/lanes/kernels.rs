//! The conversion of one vector, and the loops around it. A vector is one register.

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4, u8x16};

use crate::{F16, Plain, vectorised};

/// An integer type that a lane can be stored as.
pub trait Whole: Copy {
    /// Its smallest value.
    const LEAST: i32;
}

impl Whole for u8 {
    const LEAST: i32 = 0;
}

impl Whole for i8 {
    const LEAST: i32 = i8::MIN as i32;
}

impl Whole for u16 {
    const LEAST: i32 = 0;
}

impl Whole for i16 {
    const LEAST: i32 = i16::MIN as i32;
}

/// The numbers of a row, lane by lane: a lane is `(stored - bias) * scale / divisor`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scaling {
    pub bias: [f32; 4],
    pub scale: [f32; 4],
    pub divisor: [f32; 4],
    /// The smallest stored value. The largest follows from the size.
    pub least: [i32; 4],
}

/// Where the vectors of a slot are.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub step: usize,
    pub offset: usize,
}

const WITHIN: &str = "the slot is within the stride";

impl Stride {
    /// Where a vector of `size` bytes ends. Checking that here takes the checks out of the loops.
    #[inline(always)]
    fn end(self, size: usize) -> usize {
        self.offset.checked_add(size).filter(|&end| end <= self.step).expect(WITHIN)
    }
}

/// The loops of a row. Encoding says whether every number fitted.
#[derive(Clone, Copy, Debug)]
pub(super) enum Loops {
    Floats(Decode<f32>, Encode<f32>),
    Integers(Decode<u16>, Encode<u16>),
}

type Decode<T> = fn(&[u8], Stride, &Scaling, &mut [T]);
type Encode<T> = fn(&mut [u8], Stride, &Scaling, &[T]) -> bool;

#[inline(always)]
fn read<T, const SIZE: usize, const N: usize>(
    bytes: &[u8],
    at: Stride,
    numbers: &mut [T],
    convert: impl Fn(&[[u8; SIZE]; N]) -> [T; N],
) {
    vectorised(
        #[inline(always)]
        move || {
            let end = at.end(SIZE * N);
            for (vector, element) in numbers.as_chunks_mut().0.iter_mut().zip(bytes.chunks_exact(at.step)) {
                *vector = convert(element[at.offset..end].as_chunks().0.first_chunk().expect(WITHIN));
            }
        },
    );
}

/// Threads a state through the vectors, which is then in a register.
#[inline(always)]
fn write<T, S, const SIZE: usize, const N: usize>(
    bytes: &mut [u8],
    at: Stride,
    numbers: &[T],
    state: S,
    convert: impl Fn(&[T; N], &mut S) -> [[u8; SIZE]; N],
) -> S {
    vectorised(
        #[inline(always)]
        move || {
            let (end, mut state) = (at.end(SIZE * N), state);
            for (vector, element) in numbers.as_chunks().0.iter().zip(bytes.chunks_exact_mut(at.step)) {
                *element[at.offset..end].as_chunks_mut().0.first_chunk_mut().expect(WITHIN) =
                    convert(vector, &mut state);
            }
            state
        },
    )
}

/// Unsigned lanes as 16-bit numbers, in the low half of a register.
#[inline(always)]
fn widen<const SIZE: usize, const N: usize>(lanes: &[[u8; SIZE]; N]) -> i16x8 {
    let mut bytes = [0; 8];
    bytes[..SIZE * N].copy_from_slice(lanes.as_flattened());
    let bytes: u8x16 = cast([u64::from_ne_bytes(bytes), 0]);
    if SIZE == 1 {
        i16x8::from_u8x16_low(bytes)
    } else {
        i16x8::from_array(cast::<_, [i16; 8]>(bytes).map(i16::from_le))
    }
}

/// The inverse of [`widen`], for numbers that fit.
#[inline(always)]
fn narrow<const SIZE: usize, const N: usize>(numbers: i16x8) -> [[u8; SIZE]; N] {
    let bytes: [u8; 16] =
        if SIZE == 1 { cast(u8x16::narrow_i16x8(numbers, numbers)) } else { cast(numbers.to_array().map(i16::to_le)) };
    *bytes.as_chunks().0.first_chunk().expect("a register holds a vector")
}

/// The first `M` of some lanes, with zeros where there are too few. A loop would stay rolled in a build for size.
#[inline(always)]
fn resized<T: Copy + Default, const M: usize>(lanes: &[T]) -> [T; M] {
    let (mut resized, len) = ([T::default(); M], M.min(lanes.len()));
    resized[..len].copy_from_slice(&lanes[..len]);
    resized
}

pub(super) const fn floats<const N: usize>() -> Loops {
    Loops::Floats(
        |bytes, at, _, numbers| read::<_, 4, N>(bytes, at, numbers, |lanes| lanes.map(f32::from_le_bytes)),
        |bytes, at, _, numbers| {
            write::<_, _, 4, N>(bytes, at, numbers, (), |vector, ()| vector.map(f32::to_le_bytes));
            true
        },
    )
}

pub(super) const fn halves<const N: usize>() -> Loops {
    Loops::Floats(
        |bytes, at, _, numbers| read::<_, 2, N>(bytes, at, numbers, |lanes| lanes.map(from_half)),
        |bytes, at, _, numbers| {
            write::<_, _, 2, N>(bytes, at, numbers, (), |vector, ()| vector.map(to_half));
            numbers.iter().all(|&number| !number.is_finite() || F16::from_f32(number).to_f32().is_finite())
        },
    )
}

fn from_half(lane: [u8; 2]) -> f32 {
    F16::read(&lane, false).to_f32()
}

fn to_half(number: f32) -> [u8; 2] {
    let mut lane = [0; 2];
    F16::from_f32(number).write(&mut lane, false);
    lane
}

pub(super) const fn integers<const SIZE: usize, const N: usize>() -> Loops {
    Loops::Integers(
        |bytes, at, _, numbers| {
            read::<_, SIZE, N>(bytes, at, numbers, |lanes| resized(&cast::<_, [u16; 8]>(widen(lanes))))
        },
        |bytes, at, _, numbers| {
            write::<_, _, SIZE, N>(bytes, at, numbers, (), |vector, ()| narrow(cast::<[u16; 8], _>(resized(vector))));
            u32::from(numbers.iter().fold(0, |bits, number| bits | number)) >> (8 * SIZE) == 0
        },
    )
}

/// Adding this to a small float rounds it to the nearest integer, and leaves that in the low bits.
const ROUNDER: f32 = (3 << (f32::MANTISSA_DIGITS - 2)) as f32;

pub(super) const fn scaled<const SIZE: usize, const N: usize, const DIVIDES: bool>() -> Loops {
    Loops::Floats(dequantise::<SIZE, N, DIVIDES>, quantise::<SIZE, N>)
}

// Both directions work on a lane's distance from the smallest value: a signed lane with its top bit flipped.

fn dequantise<const SIZE: usize, const N: usize, const DIVIDES: bool>(
    bytes: &[u8],
    at: Stride,
    scaling: &Scaling,
    numbers: &mut [f32],
) {
    let [bias, scale, divisor] = [scaling.bias, scaling.scale, scaling.divisor].map(f32x4::from_array);
    let flip = -i32x4::from_array(scaling.least);
    let (bias, scale) = (bias + f32x4::from_i32x4(flip), scale / divisor);
    read::<_, SIZE, N>(bytes, at, numbers, move |lanes| {
        let lane = |index: usize| lanes.get(index).map_or(0, |lane| i32::from_le_bytes(resized(lane)));
        let stored = i32x4::from_array([lane(0), lane(1), lane(2), lane(3)]);
        let centred = f32x4::from_i32x4(stored ^ flip) - bias;
        resized(&if DIVIDES { centred / divisor } else { centred * scale }.to_array())
    });
}

fn quantise<const SIZE: usize, const N: usize>(
    bytes: &mut [u8],
    at: Stride,
    scaling: &Scaling,
    numbers: &[f32],
) -> bool {
    let [bias, scale, divisor] = [scaling.bias, scaling.scale, scaling.divisor].map(f32x4::from_array);
    let flip = -i32x4::from_array(scaling.least);
    let (factor, shift) = (divisor / scale, bias + f32x4::from_i32x4(flip) + ROUNDER);
    let seen = write::<_, _, SIZE, N>(bytes, at, numbers, i32x4::ZERO, move |vector, seen| {
        let rounded: i32x4 = cast((f32x4::from_array(resized(vector)) * factor + shift) ^ f32x4::splat(ROUNDER));
        *seen |= rounded;
        let signed: i32x4 = if SIZE == 1 { rounded ^ flip } else { (rounded ^ flip) << 16 >> 16 };
        narrow(i16x8::from_i32x8_saturate(cast([signed; 2])))
    });
    seen.to_array()[..N].iter().all(|bits| bits >> (8 * SIZE) == 0)
}
