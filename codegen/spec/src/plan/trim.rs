//! Links whose content is followed by a terminator or by padding.

use layoutc_runtime::{Room, Trim};

use super::Size;
use super::expr::Scope;
use crate::{Element, Expr, LinkId, Needs, Role};

/// How to find the bytes of such a link, and its content among them. The content then fills what is left.
#[derive(Clone, Debug)]
pub struct TrimPlan<E = Expr> {
    /// What follows the content.
    pub trim: Trim,
    /// The size of the link, unless its terminator decides that.
    pub size: Option<Size<E>>,
}

impl TrimPlan {
    pub(super) fn new(scope: Scope, id: LinkId) -> Option<Self> {
        let format = scope.format();
        let link = &format[id];
        let tail = link.tail.as_ref()?;
        let is_derived = id.length_field(format).is_some_and(|length| format[length.field].role == Role::Derived);
        let room = match link.shape.length() {
            _ if is_derived || !link.is_sized() => Room::Tight,
            Some(size) if scope.needs(size) == Needs::Model => Room::Stated,
            _ => Room::AsRead,
        };
        let trim = Trim {
            terminator: tail.terminator.clone(),
            belongs_to: tail.belongs_to,
            is_optional: tail.is_optional,
            filler: tail.filler,
            unit: if let Element::Text(own) = link.element { own.map(|own| own.unit()) } else { Some(1) },
            room,
        };
        Some(Self { trim, size: link.is_sized().then(|| super::content::size(scope, &link.shape)) })
    }

    /// The size that the writer fills, if the model states one.
    pub fn stated_size(&self) -> Option<&Expr> {
        match &self.size {
            Some(Size::Bytes(size)) if self.trim.room == Room::Stated => Some(size),
            _ => None,
        }
    }
}
