//! From the expressions of a schema to those of Kaitai Struct.

use layoutc_spec::*;

use super::{Asked, Carried, Exporter, id};

/// Where an expression is written.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub record: RecordId,
    /// What comes before the name of a member of that record.
    pub this: &'a str,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// In the type of a record.
    Anywhere,
    /// In a helper type.
    Helper,
    /// In the type of the root's fields, while those are being read.
    RootFields,
    /// In the choice of the byte order, before any field is read.
    Probe,
}

impl Scope<'_> {
    pub fn of(record: RecordId) -> Self {
        Self { record, this: "", place: Place::Anywhere }
    }

    pub fn in_helper(self) -> Self {
        Self { this: "_parent.", place: Place::Helper, ..self }
    }
}

pub(super) fn literal(value: &Literal) -> Carried<String> {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() || b" ._-/".contains(&byte) => char::from(byte).into(),
        _ => format!("\\u{unit:04X}"),
    };
    Ok(match value {
        Literal::Int(value @ 0x1000..) => format!("0x{value:X}"),
        Literal::Int(value) => value.to_string(),
        Literal::Float(value) => format!("{value:?}"),
        Literal::Bool(value) => value.to_string(),
        Literal::Bytes(bytes) => {
            format!("[{}]", Vec::from_iter(bytes.iter().map(|byte| format!("0x{byte:02X}"))).join(", "))
        }
        Literal::Text(text) => format!("\"{}\"", String::from_iter(text.encode_utf16().map(escape))),
        Literal::List(_) => return Err("it compares lists".into()),
    })
}

fn symbol(operator: Operator) -> &'static str {
    use Operator::*;
    match operator {
        Add => "+",
        Sub => "-",
        Mul => "*",
        Div => "/",
        Rem => "%",
        Shl => "<<",
        Shr => ">>",
        BitAnd => "&",
        BitOr => "|",
        BitXor => "^",
        Eq => "==",
        Ne => "!=",
        Lt => "<",
        Le => "<=",
        Gt => ">",
        Ge => ">=",
        And => "and",
        Or => "or",
    }
}

/// Why a formula is not exported. `reason` is empty if there is nothing to add to the formula itself.
pub(super) fn untranslated(formula: &Formula, reason: String) -> String {
    const START: &str = "the export cannot translate";
    match reason.as_str() {
        "" => format!("{START} `{}`", formula.text),
        inner if inner.starts_with(START) => reason,
        _ => format!("{START} `{}`: {reason}", formula.text),
    }
}

/// A value that reads as zero where `when` fails, as whatever is absent does in a schema.
fn or_zero(when: Option<String>, value: String, ty: &Type) -> Carried<String> {
    let Some(when) = when else { return Ok(value) };
    let zero = match ty {
        Type::Int => "0",
        Type::Float => "0.0",
        Type::Bool => "false",
        Type::Text => "\"\"",
        _ => return Err("it reads something that may be absent".into()),
    };
    Ok(format!("({when} ? {value} : {zero})"))
}

impl Exporter<'_> {
    /// Translates a formula. An error quotes the formula's text.
    pub(super) fn formula(&self, formula: &Formula, scope: Scope) -> Carried<String> {
        self.expression(&formula.expr, scope).map_err(|reason| untranslated(formula, reason))
    }

    /// Like [`formula`](Self::formula), in parentheses if the formula has an operator.
    pub(super) fn bracketed(&self, formula: &Formula, scope: Scope) -> Carried<String> {
        self.operand(&formula.expr, scope).map_err(|reason| untranslated(formula, reason))
    }

    /// An expression, in parentheses if it has an operator.
    fn operand(&self, expr: &Expr, scope: Scope) -> Carried<String> {
        let text = self.expression(expr, scope)?;
        let is_compound = matches!(
            expr.kind,
            ExprKind::Binary(..)
                | ExprKind::If(..)
                | ExprKind::In(..)
                | ExprKind::Call(..)
                | ExprKind::Let(..)
                | ExprKind::Measure(..)
        );
        Ok(if is_compound && text.contains(' ') || text.starts_with('-') { format!("({text})") } else { text })
    }

    pub(super) fn choice<T>(&self, choice: &Choice<T>, scope: Scope, show: impl Fn(&T) -> String) -> Carried<String> {
        let case = |(when, value): &(Formula, T)| Ok(format!("{} ? {} : ", self.bracketed(when, scope)?, show(value)));
        Ok(choice.cases.iter().map(case).collect::<Carried<String>>()? + &show(&choice.otherwise))
    }

    fn expression(&self, expr: &Expr, scope: Scope) -> Carried<String> {
        let operand = |expr: &Expr| self.operand(expr, scope);
        Ok(match &expr.kind {
            ExprKind::Literal(value) => literal(value)?,
            ExprKind::Bound(0) => "_".into(),
            ExprKind::Field(owner, field) => self.field_of(&self.owner(owner, scope)?, *field, scope)?,
            ExprKind::Link(owner, link) => {
                let (when, value) = self.link_of(owner, *link, scope)?;
                or_zero(when, value, &expr.ty)?
            }
            ExprKind::Parameter(owner, parameter) => self.owner(owner, scope)? + &id(&self.format[*parameter].name),
            ExprKind::Let(owner, item) => {
                let this = self.owner(owner, scope)?;
                let value = self
                    .expression(&self.format[*item].value.expr, Scope { record: item.record, this: &this, ..scope })?;
                // The instances of the top level read fields that are not there yet.
                if matches!(scope.place, Place::RootFields | Place::Probe) {
                    value
                } else {
                    this + &id(&self.format[*item].name)
                }
            }
            ExprKind::Element(list, index) => format!("{}[{}]", operand(list)?, self.expression(index, scope)?),
            ExprKind::Binary(operator @ (Operator::Eq | Operator::Ne), left, right)
                if let ExprKind::Literal(value) = &right.kind =>
            {
                self.comparison(left, *operator, value, scope)?
            }
            ExprKind::Binary(operator, left, right) => {
                let (sign, left_text, right_text) = (symbol(*operator), operand(left)?, operand(right)?);
                let is_division = matches!(operator, Operator::Div | Operator::Rem) && expr.ty == Type::Int;
                match (is_division && !self.is_natural(left), is_division && !self.is_natural(right)) {
                    (_, true) => return Err("Kaitai Struct rounds a division by a negative number differently".into()),
                    // Kaitai Struct rounds down, and a schema toward zero.
                    (true, _) => format!(
                        "{left_text} < 0 ? -(-{left_text} {sign} {right_text}) : {left_text} {sign} {right_text}"
                    ),
                    _ => format!("{left_text} {sign} {right_text}"),
                }
            }
            ExprKind::If(test, then, otherwise) => {
                format!("{} ? {} : {}", operand(test)?, operand(then)?, operand(otherwise)?)
            }
            ExprKind::In(value, list) => list
                .iter()
                .map(|item| self.comparison(value, Operator::Eq, item, scope))
                .collect::<Carried<Vec<_>>>()?
                .join(" or "),
            ExprKind::Call(function, arguments) => self.function(*function, arguments, scope)?,
            ExprKind::Fold(fold @ (Fold::Min | Fold::Max), list, each) if matches!(each.kind, ExprKind::Bound(_)) => {
                operand(list)? + if *fold == Fold::Min { ".min" } else { ".max" }
            }
            ExprKind::Measure(measure, owner, link) if self.format[*link].position == Position::Inline => {
                let this = self.owner(owner, scope)?;
                if *measure != Measure::Size {
                    // The positions in a stream are offsets in the file only where that of the record is one.
                    self.record_start(link.record, &this)?;
                }
                self.ask(Asked::Bounds(*link));
                let [start, end] = self.bounds(*link).map(|name| format!("{this}{name}"));
                match measure {
                    Measure::Start => start,
                    Measure::End => end,
                    Measure::Size => format!("{end} - {start}"),
                }
            }
            _ => return Err(String::new()),
        })
    }

    /// Compares a field that has an enum with the name of a value where it can. In Java, `to_i` fails on a value with
    /// no name.
    fn comparison(&self, left: &Expr, operator: Operator, value: &Literal, scope: Scope) -> Carried<String> {
        let text = self.operand(left, scope)?;
        let sign = symbol(operator);
        if let (ExprKind::Field(_, field), Literal::Int(value)) = (&left.kind, value)
            && let Some((names, bare)) = self.enum_of(*field).zip(text.strip_suffix(".to_i"))
            && let Some(named) = names.values.iter().find(|named| named.value == *value)
        {
            return Ok(format!("{bare} {sign} {}::{}", id(&names.name), id(&named.name)));
        }
        Ok(format!("{text} {sign} {}", literal(value)?))
    }

    /// Whether an integer cannot be negative.
    fn is_natural(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Field(_, field) => self.format[*field].ty.integer().is_some_and(Scalar::is_unsigned),
            ExprKind::Let(_, item) => self.is_natural(&self.format[*item].value.expr),
            ExprKind::Binary(operator, left, right) => {
                *operator != Operator::Sub && self.is_natural(left) && self.is_natural(right)
            }
            ExprKind::If(_, then, otherwise) => self.is_natural(then) && self.is_natural(otherwise),
            ExprKind::Call(function, _) => matches!(function, Function::Len | Function::Position | Function::FileSize),
            _ => expr.as_int().is_some_and(|value| value >= 0),
        }
    }

    /// What comes before the name of a member of a record.
    fn owner(&self, record: &Expr, scope: Scope) -> Carried<String> {
        Ok(match &record.kind {
            ExprKind::This => scope.this.into(),
            ExprKind::File => self.root(scope).into(),
            ExprKind::Parent(child) if self.is_in_table(child.record()) => {
                return Err("the records of a table or a pool have another parent in Kaitai Struct".into());
            }
            ExprKind::Parent(child) => {
                self.ask(Asked::Parent(child.record()));
                self.owner(child, scope)? + "_parent."
            }
            _ => self.operand(record, scope)? + ".",
        })
    }

    fn root(&self, scope: Scope) -> &'static str {
        if scope.record == self.format.root && scope.this.is_empty() && scope.place == Place::Anywhere {
            ""
        } else {
            "_root."
        }
    }

    fn is_in_table(&self, record: RecordId) -> bool {
        let is_table = |link: &Link| link.is_owned_table || link.position == Position::Pool;
        self.format[self.format.root].links.iter().any(|link| is_table(link) && link.element == Element::Record(record))
    }

    /// A field of the record in scope, or of the root.
    pub(super) fn own_field(&self, field: FieldId, scope: Scope) -> Carried<String> {
        self.field_of(if field.record == self.format.root { self.root(scope) } else { scope.this }, field, scope)
    }

    fn field_of(&self, this: &str, at: FieldId, scope: Scope) -> Carried<String> {
        let field = &self.format[at];
        let name = id(&field.name);
        if field.role == Role::Overlay {
            return Err(format!("it reads `{}`, which is left out", field.name));
        }
        self.ask(Asked::Number(at));
        let value = match scope.place {
            _ if at.record != self.format.root || !self.is_split() => format!("{this}{name}"),
            Place::RootFields => name,
            Place::Probe => {
                self.ask(Asked::Probe(at));
                format!("_root.{name}_probe")
            }
            Place::Anywhere | Place::Helper => format!("{this}fields.{name}"),
        };
        let value = match (field.ty, field.coding) {
            (FieldType::Bool, Coding::Whole) => format!("({value} != 0)"),
            (FieldType::Scalar(_), Coding::Bits { len: 1, .. }) => value + ".to_i",
            _ if self.enum_of(at).is_some() && scope.place != Place::Probe => value + ".to_i",
            (FieldType::Scalar(Scalar::F16) | FieldType::Array(Scalar::F16, _), _) => {
                return Err("it reads an `f16`".into());
            }
            _ => value,
        };
        let when = field.when.as_ref().map(|when| self.bracketed(when, Scope { record: at.record, this, ..scope }));
        or_zero(when.transpose()?, value, &field.ty.value_type())
    }

    /// When a link is there, and what it holds then.
    fn link_of(&self, owner: &Expr, link: LinkId, scope: Scope) -> Carried<(Option<String>, String)> {
        let declared = &self.format[link];
        let is_arrays = declared.is_list() && matches!(declared.element, Element::Array(..));
        let is_placed = matches!(declared.position, Position::Inline | Position::At { .. } | Position::Pinned(_))
            || matches!(declared.position, Position::Field(_)) && !(link.record == self.format.root && self.is_split());
        if !is_placed || is_arrays || declared.owns.is_some() || declared.packing.is_some() {
            return Err(format!("it reads `{}`, which has another shape in Kaitai Struct", declared.name));
        }
        let this = self.owner(owner, scope)?;
        let has_encodings = matches!(declared.element, Element::Text(own) if self.encodings(link, own)?.len() > 1);
        let inner = if self.is_boxed(link) || has_encodings { ".value" } else { "" };
        let when = self.presence(link, Scope { record: link.record, this: &this, ..scope })?;
        Ok((when, format!("{this}{}{inner}", id(&declared.name))))
    }

    /// The offset of a record in the file, which Kaitai Struct knows unless the record is within a size.
    pub(super) fn record_start(&self, record: RecordId, this: &str) -> Carried<String> {
        let format = self.format;
        if record == format.root {
            return Ok("0".into());
        }
        let mut around = vec![record];
        let mut next = 0;
        while let Some(inner) = around.get(next).copied() {
            for (id, link) in
                format.links().filter(|(_, link)| link.owns.is_none() && link.records(format).contains(&inner))
            {
                if link.is_sized() {
                    return Err("it reads an offset in the file from within a size".into());
                }
                if matches!(link.position, Position::Inline | Position::Field(_)) && !around.contains(&id.record) {
                    around.push(id.record);
                }
            }
            next += 1;
        }
        self.ask(Asked::Start(record));
        Ok(format!("{this}record_start"))
    }

    fn function(&self, function: Function, arguments: &[Expr], scope: Scope) -> Carried<String> {
        let operand = |index: usize| self.operand(&arguments[index], scope);
        Ok(match (function, arguments) {
            (Function::Not, _) => format!("not {}", operand(0)?),
            (Function::Neg, _) => format!("-{}", operand(0)?),
            (Function::ToFloat, _) => format!("{} * 1.0", operand(0)?),
            (Function::Unsigned, [bits]) if let Some(bits) = bits.as_int() => (bits as u64).to_string(),
            (Function::Min, _) => format!("{0} < {1} ? {0} : {1}", operand(0)?, operand(1)?),
            (Function::Max, _) => format!("{0} > {1} ? {0} : {1}", operand(0)?, operand(1)?),
            (Function::Abs, _) => format!("{0} < 0 ? -{0} : {0}", operand(0)?),
            (Function::Align, _) => format!("{0} + ({1} - {0} % {1}) % {1}", operand(0)?, operand(1)?),
            (Function::FileSize, _) => "_root._io.size".into(),
            (Function::Len, [value]) => {
                let length = if matches!(value.ty, Type::List(_)) { ".size" } else { ".length" };
                let ExprKind::Link(owner, link) = &value.kind else { return Ok(operand(0)? + length) };
                let (when, value) = self.link_of(owner, *link, scope)?;
                or_zero(when, value + length, &Type::Int)?
            }
            (Function::Present, [Expr { kind: ExprKind::Link(owner, link), .. }]) => {
                self.link_of(owner, *link, scope)?.0.unwrap_or("true".into())
            }
            (Function::Start, [record]) => self.record_start(record.record(), &self.owner(record, scope)?)?,
            (Function::Position, [record]) if record.record() == self.format.root => "0".into(),
            (Function::Position, [record]) if !self.is_in_pool(record.record()) => {
                self.ask(Asked::Position(record.record()));
                self.owner(record, scope)? + "record_index"
            }
            (Function::ReverseBits, _) => {
                let byte = operand(0)?;
                Vec::from_iter((0..8).map(|bit| format!("((({byte} >> {bit}) & 1) << {})", 7 - bit))).join(" | ")
            }
            (Function::Truncate, _) => format!("({}).to_i", operand(0)?),
            (Function::String(StringFunction::Join), _) => format!("{} + {}", operand(0)?, operand(1)?),
            (Function::String(StringFunction::Decimal), _) => format!("({}).to_s", operand(0)?),
            (Function::String(StringFunction::Parse), _) => format!("{}.to_i({})", operand(0)?, operand(1)?),
            (Function::String(StringFunction::Reverse), _) => format!("{}.reverse", operand(0)?),
            (Function::String(StringFunction::Slice), [text, ..]) if text.ty == Type::Text => {
                format!("{}.substring({}, {})", operand(0)?, operand(1)?, operand(2)?)
            }
            (Function::String(StringFunction::Decode(Encoding::Utf8)), _) => format!("{}.to_s(\"UTF-8\")", operand(0)?),
            (Function::String(StringFunction::Decode(Encoding::Latin1)), _) => {
                format!("{}.to_s(\"ISO-8859-1\")", operand(0)?)
            }
            _ => return Err(String::new()),
        })
    }

    fn is_in_pool(&self, record: RecordId) -> bool {
        self.format.links().any(|(_, link)| link.position == Position::Pool && link.element == Element::Record(record))
    }
}
