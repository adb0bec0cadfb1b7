//! How content is turned into stored bytes.

use layoutc_runtime::Chunks;

use super::expr::Scope;
use crate::{Choice, Codec, Expr, ExprKind, FieldId, Formula, Packing, Rewrite};

/// How bytes are compressed.
#[derive(Clone, Debug)]
pub struct PackingPlan {
    /// The codec.
    pub codec: Choice<Codec>,
    /// The level at which changed content is compressed.
    pub level: Option<Expr>,
    /// The integer or the bytes that are the key.
    pub key: Option<Expr>,
    /// How the content is split, and when, unless always.
    pub chunks: Option<(Chunks, Option<Expr>)>,
    /// The field that holds the decoded size.
    pub decoded_size: Option<FieldId>,
    /// What to write when the content changes and its codec cannot encode.
    pub rewrite: Option<Rewrite>,
    /// The record can tell the method with no help from the records around it.
    pub is_self_contained: bool,
}

impl PackingPlan {
    pub(super) fn new(scope: Scope, packing: &Packing) -> Self {
        let format = scope.format();
        let reads_outside = |Formula { expr, .. }: &Formula| {
            expr.reads_context(format)
                || scope.record != format.root && expr.reaches(format, |part| part.kind == ExprKind::File)
        };
        Self {
            codec: scope.choice(&packing.codec),
            level: scope.optional(&packing.level),
            key: scope.optional(&packing.key),
            chunks: packing.chunking.as_ref().map(|chunking| (chunking.chunks, scope.optional(&chunking.when))),
            decoded_size: packing.decoded_size,
            rewrite: packing.rewrite.clone(),
            is_self_contained: !packing.formulas().any(reads_outside),
        }
    }
}
