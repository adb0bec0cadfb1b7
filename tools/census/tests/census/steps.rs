//! Claims that would take more steps than a file may, if the reader did work again or went on past the answer.

use layoutc_census::Tally;

use crate::{count, load};

const ITEMS: u64 = 12_000;

/// The tally of a claim on a group of items whose weights are all 1, but for the last. None has an extra.
fn tally(claim: &str, last_weight: u8) -> Tally {
    let format = load(&format!(
        "
layoutc: 1
name: weights
root: header
records:
  header:
    fields: [{{ offset: 0, size: 1, type: u8, field: spare, confidence: proven }}]
    links: {{ group: {{ of: group, confidence: proven }} }}
  group:
    fields: [{{ offset: 0, size: 2, type: u16, field: item count, confidence: proven }}]
    let: {{ shares: 'sum(items, 100 / it.weight)' }}
    links: {{ items: {{ count: item_count, of: item }} }}
  item:
    fields:
      - {{ offset: 0, size: 1, type: u8, field: weight, confidence: proven }}
      - {{ offset: 1, size: 1, type: u8, field: extra offset, confidence: proven }}
    links: {{ extra: {{ at: extra_offset, absent: 0, of: extra, section: extras }} }}
  extra:
    fields: [{{ offset: 0, size: 1, type: u8, field: limit, confidence: proven }}]
    let: {{ heavier: 'count(file.group.items, it.weight > limit)' }}
layout: {{ sections: {{ extras: {{}} }} }}
claims:
  c: {{ says: C., {claim}, confidence: inferred }}
"
    ));
    let file = [&[0][..], &(ITEMS as u16).to_le_bytes(), &[1, 0].repeat(ITEMS as usize - 1), &[last_weight, 0]];
    count(&format, &[file.concat()]).checks["c"].clone()
}

#[test]
fn any_stops_at_the_first_that_holds() {
    assert_eq!(tally("each: item, holds: 'any(map(file.group.items, it.weight), w => w == weight)'", 1).holds, ITEMS);
}

#[test]
fn an_error_is_remembered() {
    assert_eq!(tally("each: group, over: items, holds: it.weight <= shares", 0).errors, ITEMS);
}

#[test]
fn what_is_known_of_an_absent_record_is_remembered() {
    assert_eq!(tally("each: item, holds: extra.heavier > 0", 1).holds, ITEMS);
}
