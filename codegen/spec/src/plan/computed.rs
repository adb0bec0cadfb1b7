//! Links that the writer works out.

use layoutc_runtime::computed::Column;

use super::expr::Scope;
use crate::{Computed, Expr, Link, Scalar};

/// How a link is worked out. A file that has other bytes there keeps them for as long as the outcome stays the same.
#[derive(Clone, Debug)]
pub enum ComputedPlan {
    /// It is a copy of this text.
    Copy(Expr),
    /// It is a table.
    Table(TablePlan),
}

/// A table that follows from a list.
#[derive(Clone, Debug)]
pub struct TablePlan {
    /// The list.
    pub over: Expr,
    /// The integers that are worked out for each element, which is bound value 0.
    pub values: Vec<Expr>,
    /// How many of the first values the records are sorted by.
    pub keys: usize,
    /// How many groups there are, if the records stand for groups.
    pub groups: Option<Expr>,
    /// The fields of a record.
    pub columns: Vec<Column>,
}

impl TablePlan {
    /// The size of a record.
    pub fn stride(&self) -> usize {
        self.columns.iter().map(|column| column.size).sum()
    }
}

impl ComputedPlan {
    pub(super) fn new(scope: Scope, link: &Link) -> Option<Self> {
        let table = match link.computed.as_ref()? {
            Computed::Copy(original) => return Some(Self::Copy(scope.expr(&original.expr))),
            Computed::Table(table) => table,
        };
        let fields = &scope.format()[link.record(scope.format())?].fields;
        let columns = table.cells.iter().zip(fields).map(|(cell, field)| Column {
            cell: *cell,
            size: field.size as usize,
            is_signed: !field.ty.integer().is_some_and(Scalar::is_unsigned),
        });
        Some(Self::Table(TablePlan {
            over: scope.expr(&table.over.expr),
            values: table.values.iter().map(|value| scope.of_each(&table.over.expr, &value.expr)).collect(),
            keys: table.keys,
            groups: scope.optional(&table.groups),
            columns: columns.collect(),
        }))
    }
}
