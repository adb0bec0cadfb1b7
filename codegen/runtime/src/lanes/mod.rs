//! Short vectors that are stored interleaved and quantised: what a schema's `encodings` call.
//!
//! A row of the schema becomes a [`Coder`]. [`decode`] turns an interleaved buffer into one array
//! for each of its [`Slot`]s, and [`encode`] is the exact inverse.

mod coder;
mod kernels;
mod values;

pub use coder::Coder;
pub use kernels::Whole;
pub use values::Values;

/// How many elements are converted before the next slot has its turn, so that a buffer is fetched
/// from memory once.
const BLOCK: usize = 256;

/// One vector in each element of an interleaved buffer.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Its offset in the element.
    pub offset: usize,
    /// How it is stored.
    pub coder: Coder,
}

/// A number that its encoding cannot hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unfit {
    /// The position of the slot.
    pub slot: usize,
    /// The position of the element.
    pub element: usize,
    /// The lane.
    pub lane: usize,
    /// The number.
    pub value: f32,
}

/// One array for each slot of the elements in `bytes`.
///
/// # Panics
/// If a slot does not lie within `stride`, or `bytes` is not a whole number of elements.
pub fn decode(bytes: &[u8], stride: usize, slots: &[Slot]) -> Vec<Values> {
    let count = element_count(bytes, stride, slots);
    let mut arrays: Vec<Values> = slots.iter().map(|slot| slot.coder.array(count)).collect();
    for (number, block) in bytes.chunks((BLOCK * stride).max(1)).enumerate() {
        for (slot, array) in slots.iter().zip(&mut arrays) {
            slot.coder.decode(block, stride, slot.offset, array, number * BLOCK);
        }
    }
    arrays
}

/// Stores one array in each slot of the elements in `bytes`, rounding to the nearest stored value.
/// Bytes outside the slots stay as they are.
///
/// # Errors
/// Names a number that does not fit. The slots then hold nothing of use.
///
/// # Panics
/// As [`decode`], and if an array has another length, or a shape that its coder does not [accept](Coder::accepts).
pub fn encode(bytes: &mut [u8], stride: usize, slots: &[Slot], arrays: &[&Values]) -> Result<(), Unfit> {
    let count = element_count(bytes, stride, slots);
    assert_eq!(slots.len(), arrays.len(), "each slot takes one array");
    assert!(slots.iter().zip(arrays).all(|(slot, array)| slot.coder.accepts(array) && array.len() == count));
    for (number, block) in bytes.chunks_mut((BLOCK * stride).max(1)).enumerate() {
        let first = number * BLOCK;
        for (position, (slot, array)) in slots.iter().zip(arrays).enumerate() {
            if !slot.coder.encode(block, stride, slot.offset, array, first) {
                let (element, lane) = slot.coder.first_unfit(array, first).expect("the block has an unfit number");
                return Err(Unfit { slot: position, element, lane, value: array.get::<4>(element)[lane] });
            }
        }
    }
    Ok(())
}

/// Like [`decode`], but gives only the arrays of the slots that are `kept`, by their positions. It also says whether
/// encoding the arrays of all slots over zeros gives the same bytes.
///
/// # Panics
/// As [`decode`].
pub fn decode_and_check(
    bytes: &[u8],
    stride: usize,
    slots: &[Slot],
    kept: impl Fn(usize) -> bool,
) -> (Vec<Values>, bool) {
    let count = element_count(bytes, stride, slots);
    // The other arrays hold one block at a time, and so stay in the cache.
    let array =
        |(position, slot): (usize, &Slot)| slot.coder.array(if kept(position) { count } else { count.min(BLOCK) });
    let mut arrays: Vec<Values> = slots.iter().enumerate().map(array).collect();
    let (mut again, mut survives) = (vec![0; count.min(BLOCK) * stride], true);
    for (number, block) in bytes.chunks(again.len().max(1)).enumerate() {
        let again = &mut again[..block.len()];
        for (position, (slot, array)) in slots.iter().zip(&mut arrays).enumerate() {
            let first = if kept(position) { number * BLOCK } else { 0 };
            slot.coder.decode(block, stride, slot.offset, array, first);
            survives &= slot.coder.encode(again, stride, slot.offset, array, first);
        }
        survives &= again == block;
    }
    let mut positions = 0..;
    arrays.retain(|_| positions.next().is_some_and(&kept));
    (arrays, survives)
}

fn element_count(bytes: &[u8], stride: usize, slots: &[Slot]) -> usize {
    assert!(slots.iter().all(|slot| slot.offset + slot.coder.size() <= stride), "a slot lies outside the stride");
    assert!(bytes.len().is_multiple_of(stride), "the bytes are not a whole number of elements");
    bytes.len().checked_div(stride).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Level::Observed;

    fn stored(coder: Coder, values: impl Into<Values>) -> Result<Vec<u8>, Unfit> {
        let values = values.into();
        let mut bytes = vec![0; values.len() * coder.size()];
        encode(&mut bytes, coder.size(), &[Slot { offset: 0, coder }], &[&values]).map(|()| bytes)
    }

    #[test]
    fn slots_are_decoded_across_blocks_and_other_bytes_stay() {
        let slots = [
            Slot { offset: 3, coder: Coder::scaled::<i16, 1>(Observed).divisor(4.0) },
            Slot { offset: 0, coder: Coder::integers::<u8, 2>(Observed) },
        ];
        let bytes: Vec<u8> = (-500..500i16).flat_map(|n| [n as u8, 7, 0xEE, n as u8, (n >> 8) as u8]).collect();
        let arrays = decode(&bytes, 5, &slots);
        assert_eq!(arrays[0], (-500..500i16).map(|n| [f32::from(n) / 4.0]).collect::<Vec<_>>().into());
        assert_eq!(arrays[1].integers::<2>().unwrap()[999], [499 % 256, 7]);
        let mut again = vec![0xEE; bytes.len()];
        encode(&mut again, 5, &slots, &[&arrays[0], &arrays[1]]).unwrap();
        assert_eq!(again, bytes);
    }

    #[test]
    fn a_check_keeps_some_arrays_and_notices_any_byte_that_is_lost() {
        let slot = |offset| Slot { offset, coder: Coder::scaled::<u8, 2>(Observed).divisor(255.0) };
        let slots = [slot(0), slot(2)];
        let mut bytes: Vec<u8> = (0..700u32).flat_map(|n| [n as u8, 1, (n / 3) as u8, 2, 0]).collect();
        let second = decode(&bytes, 5, &slots[1..]);
        assert_eq!(decode_and_check(&bytes, 5, &slots, |position| position == 1), (second, true));
        bytes[5 * 300 + 4] = 1;
        assert_eq!(decode_and_check(&bytes, 5, &slots, |_| false), (Vec::new(), false));
    }

    #[test]
    fn numbers_round_to_the_nearest_stored_value() {
        let coder = Coder::scaled::<i8, 4>(Observed).divisor(10.0);
        assert_eq!(stored(coder, vec![[0.14, 0.16, -12.84, 12.74]]), Ok(vec![1, 2, 0x80, 0x7F]));
    }

    #[test]
    fn a_number_that_does_not_fit_is_named() {
        let coder = Coder::scaled::<i16, 2>(Observed).divisor(2.0);
        for bad in [16384.0, -16384.5, 1e9, -1e30, f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
            let mut vectors = vec![[0.0; 2]; 700];
            vectors[600][1] = bad;
            let unfit = stored(coder, vectors).unwrap_err();
            assert_eq!((unfit.element, unfit.lane, unfit.value.to_bits()), (600, 1, bad.to_bits()));
        }
        assert_eq!(stored(Coder::integers::<u8, 2>(Observed), vec![[255u16, 256]]).unwrap_err().lane, 1);
        assert_eq!(stored(Coder::halves::<2>(Observed), vec![[f32::INFINITY, 7e4]]).unwrap_err().lane, 1);
    }
}
