//! Where the data of an index goes in its companion file after an edit.

use std::ops::Range;

use foldhash::HashMap;

/// The stored bytes of one link into the companion file.
pub struct Piece<'p> {
    /// Where the link's data was, unless it is new.
    pub old: Option<Range<usize>>,
    pub stored: &'p [u8],
    pub align: usize,
}

/// The companion file that holds `pieces`, and the offset of each. The links of the `old` one led to the `described`
/// ranges.
///
/// Pieces keep their order, and their places up to the first one that is resized or removed. The rest close up, and new
/// ones come last. Nothing says what points to undescribed bytes, so those that are not zero stay where they are, and
/// so does all that comes before the first piece.
pub fn place(old: &[u8], described: &[Range<usize>], pieces: &[Piece]) -> (Vec<u8>, Vec<usize>) {
    let mut described = Vec::from_iter(described.iter().filter(|range| !range.is_empty()).cloned());
    described.sort_by_key(|range| (range.start, range.end));
    let pinned = pinned(old, &described);
    let first_moved = first_moved(old, &described, pieces);

    let mut new = old[..first_moved.unwrap_or(old.len())].to_vec();
    let mut cursor = new.len();
    let mut obstacles = pinned.iter().peekable();
    let mut offsets = vec![0; pieces.len()];
    // Where each unchanged range has gone, so that links which shared it still do.
    let mut moved = HashMap::default();
    let mut order = Vec::from_iter(0..pieces.len());
    order.sort_by_key(|&index| pieces[index].old.as_ref().map_or(usize::MAX, |range| range.start));
    for index in order {
        let piece = &pieces[index];
        let unchanged = piece.unchanged(old);
        let in_place = piece.old.as_ref().filter(|range| {
            range.len() == piece.stored.len() && first_moved.is_none_or(|first_moved| range.end <= first_moved)
        });
        offsets[index] = match (in_place, unchanged.and_then(|range| moved.get(range))) {
            (Some(range), _) => range.start,
            (None, Some(offset)) => *offset,
            (None, None) => {
                let mut start = cursor.next_multiple_of(piece.align);
                while let Some(obstacle) = obstacles.next_if(|obstacle| obstacle.start < start + piece.stored.len()) {
                    start = start.max(obstacle.end.next_multiple_of(piece.align));
                }
                cursor = start + piece.stored.len();
                new.resize(cursor, 0);
                moved.extend(unchanged.map(|range| (range, start)));
                start
            }
        };
        put(&mut new, offsets[index], piece.stored);
    }
    pinned.iter().for_each(|range| put(&mut new, range.start, &old[range.clone()]));
    (new, offsets)
}

impl Piece<'_> {
    /// Its old range, if it still has those bytes.
    fn unchanged(&self, old: &[u8]) -> Option<&Range<usize>> {
        self.old
            .as_ref()
            .filter(|&range| range.is_empty() && self.stored.is_empty() || old.get(range.clone()) == Some(self.stored))
    }
}

/// The undescribed stretches that stay where they are, in order.
fn pinned(old: &[u8], described: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut pinned = Vec::new();
    let mut reached = 0;
    for range in described.iter().chain([&(old.len()..old.len())]) {
        if reached < range.start && (reached == 0 || old[reached..range.start].iter().any(|byte| *byte != 0)) {
            pinned.push(reached..range.start);
        }
        reached = reached.max(range.end);
    }
    pinned
}

/// The offset from which pieces are placed anew, if a range is no longer filled or is changed under another piece.
fn first_moved(old: &[u8], described: &[Range<usize>], pieces: &[Piece]) -> Option<usize> {
    // For each range, how many pieces fill it, and whether one of those has other bytes.
    let mut users: HashMap<&Range<usize>, (usize, bool)> = HashMap::default();
    for piece in pieces {
        if let Some(range) = piece.old.as_ref().filter(|range| range.len() == piece.stored.len()) {
            let (count, is_changed) = users.entry(range).or_default();
            *count += 1;
            *is_changed |= piece.unchanged(old).is_none();
        }
    }
    // Ranges that overlap stay or move together.
    let mut rest = described;
    while let Some(first) = rest.first() {
        let mut end = first.end;
        let overlaps = |range: &&Range<usize>| {
            let overlaps = range.start < end;
            end = end.max(range.end);
            overlaps
        };
        let group;
        (group, rest) = rest.split_at(rest.iter().take_while(overlaps).count());
        let stays =
            |range| users.get(range).is_some_and(|&(count, is_changed)| !is_changed || count + group.len() == 2);
        if !group.iter().all(stays) {
            return Some(first.start);
        }
    }
    None
}

fn put(file: &mut Vec<u8>, offset: usize, bytes: &[u8]) {
    if !bytes.is_empty() {
        file.resize(file.len().max(offset + bytes.len()), 0);
        file[offset..][..bytes.len()].copy_from_slice(bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The file after an edit, where each piece is an old range, or none, and its text.
    fn placed(old: &str, described: &[Range<usize>], pieces: &[(Option<Range<usize>>, &str)]) -> String {
        let piece =
            |(old, text): &(_, &'static str)| Piece { old: Option::clone(old), stored: text.as_bytes(), align: 2 };
        let pieces = Vec::from_iter(pieces.iter().map(|(old, text)| piece(&(old.clone(), text.to_string().leak()))));
        let (new, offsets) = place(old.replace('.', "\0").as_bytes(), described, &pieces);
        for (piece, offset) in pieces.iter().zip(offsets) {
            assert!(new[offset..].starts_with(piece.stored));
        }
        String::from_utf8(new).unwrap().replace('\0', ".")
    }

    #[test]
    fn resized_data_leaves_nothing_behind() {
        let edit = |first, second| placed("H.aaa.bb..", &[2..5, 6..8], &[(Some(2..5), first), (Some(6..8), second)]);
        assert_eq!(edit("xxx", "bb"), "H.xxx.bb..");
        assert_eq!(edit("x", "bb"), "H.x.bb");
        assert_eq!(edit("xxxxx", "bb"), "H.xxxxx.bb");
        assert_eq!(edit("aaa", ""), "H.aaa.");
        assert_eq!(placed("H.aaa.bb", &[2..5, 6..8], &[(None, "n"), (Some(6..8), "bb")]), "H.bbn");
    }

    #[test]
    fn undescribed_bytes_stay_where_they_are() {
        let edit = |first| placed("H.aaGGbbT", &[2..4, 6..8], &[(Some(2..4), first), (Some(6..8), "bb")]);
        assert_eq!(edit("x"), "H.x.GGbbT");
        assert_eq!(edit("xxx"), "H...GG..T.xxx.bb");
    }

    #[test]
    fn shared_data_stays_shared_until_one_link_changes() {
        let edit = |first, second| {
            placed("H.ccaa", &[2..4, 4..6, 4..6], &[(Some(2..4), first), (Some(4..6), second), (Some(4..6), "aa")])
        };
        assert_eq!(edit("cccc", "aa"), "H.ccccaa");
        assert_eq!(edit("cc", "xx"), "H.ccxxaa");
    }
}
