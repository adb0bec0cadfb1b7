//! How many bytes are known at each level.

use layoutc_spec::{Level, Record};

use crate::html::Html;
use crate::rating;

/// The bytes at each of [`Level::ALL`].
#[derive(Clone, Copy, Default)]
pub struct Coverage(pub [u64; 5]);

impl Coverage {
    /// The bytes of some records' tables. A byte that alternative fields share counts once, for the first of them.
    pub fn of<'a>(records: impl IntoIterator<Item = &'a Record>) -> Self {
        let mut bytes = [0_u64; 5];
        for record in records {
            let mut fields: Vec<_> = record.fields.iter().collect();
            fields.sort_by_key(|field| field.offset.unwrap_or(u64::MAX));
            let mut end = 0;
            for field in fields {
                let added = field.offset.unwrap_or(end).saturating_add(field.size).saturating_sub(end).min(field.size);
                end = end.max(field.offset.unwrap_or(end).saturating_add(field.size));
                let at = Level::ALL.iter().take_while(|level| **level != field.rating.level).count();
                bytes[at] = bytes[at].saturating_add(added);
            }
        }
        Self(bytes)
    }

    pub fn total(self) -> u64 {
        self.0.into_iter().fold(0, u64::saturating_add)
    }

    pub fn levels(self) -> impl Iterator<Item = (Level, u64)> {
        Level::ALL.into_iter().zip(self.0)
    }

    pub fn bar(self) -> Html {
        let present = || self.levels().filter(|(_, bytes)| *bytes > 0);
        let words =
            present().map(|(level, bytes)| format!("{}% {}", percent(bytes, self.total()), rating::label(level)));
        let parts: Html = present()
            .map(|(level, bytes)| html!(r#"<i class="{}" style="flex:{}"></i>"#, level.name(), bytes))
            .collect();
        let words = if self.total() == 0 { html!("No bytes") } else { Html::join(words, ", ") };
        html!(r#"<span class="share" role="img" aria-label="{0}" title="{0}">{1}</span>"#, words, parts)
    }
}

/// A percentage to one place. It is 0 or 100 only when that is exact.
pub fn percent(part: u64, whole: u64) -> String {
    match part as f64 / whole as f64 * 100.0 {
        _ if part == 0 => "0".into(),
        _ if part == whole => "100".into(),
        ..0.05 => "<0.1".into(),
        99.95..100.0 => ">99.9".into(),
        percent => format!("{percent:.1}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_never_hides_a_case() {
        let shown = [0, 1, 50_000, 99_999, 100_000].map(|part| super::percent(part, 100_000));
        assert_eq!(shown, ["0", "<0.1", "50.0", ">99.9", "100"]);
    }
}
