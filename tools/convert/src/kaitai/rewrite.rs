//! Changes to a spec that bring it closer to what a schema can say.

use super::shape::runs_to_end;
use super::spec::*;
use super::syntax::Ast;

/// Rewrites what a schema says in another way.
pub(super) fn rewrite(spec: &mut Spec) {
    box_cases(spec);
    for id in 0..spec.attributes.len() {
        size_whole_stream(spec, id);
        drop_end_of_stream(spec, id);
    }
}

/// Behind an offset a schema has no stream to run to the end of. A record at the start of one can take it as its size.
fn size_whole_stream(spec: &mut Spec, id: AttributeId) {
    let attribute = &spec.attributes[id];
    let is_at_start = attribute.io.is_some() && attribute.pos.as_ref().and_then(Ast::as_int) == Some(0);
    let is_record = attribute.kind.user_type().is_some() && attribute.size.is_none() && attribute.repeat.is_none();
    if is_at_start && is_record && spec.reaches(attribute, |seq| seq, runs_to_end) {
        spec.attributes[id].size = Some(Size::ToEnd);
    }
}

/// The `until` of a schema cannot see the end of the stream, so a list needs its last element.
fn drop_end_of_stream(spec: &mut Spec, id: AttributeId) {
    let attribute = &spec.attributes[id];
    let Some(Repeat::Until(Ast::Binary("or", parts))) = &attribute.repeat else { return };
    let Some(index) = parts.iter().position(|part| part.is_member("_io", "eof")) else { return };
    let rest = parts[1 - index].clone();
    let message = format!("`_io.eof` is left out: a file that ends before the last of `{}` is refused", attribute.id);
    spec.notes.push(spec.note(attribute.owner, attribute.line, message));
    spec.attributes[id].repeat = Some(Repeat::Until(rest));
}

/// Puts each case in a type of its own if it has more to it than the case of a union can say.
fn box_cases(spec: &mut Spec) {
    for id in 0..spec.attributes.len() {
        let attribute = spec.attributes[id].clone();
        let Kind::Switch(on, mut cases) = attribute.kind.clone() else { continue };
        let order = |kind: &Kind| match kind {
            Kind::Number { bytes: 1, .. } => None,
            Kind::Number { is_big, .. } => Some(*is_big),
            _ => Some(None),
        };
        let orders = Vec::from_iter(cases.iter().filter_map(|(_, kind)| order(kind)));
        let has_one_order = orders.iter().all(|order| *order == orders[0]);
        for (_, kind) in &mut cases {
            let name = match *kind {
                Kind::Number { class, bytes, is_big }
                    if attribute.size.is_some() || is_big.is_some() && !has_one_order =>
                {
                    format!("{class}{}", 8 * bytes)
                }
                Kind::Bits { len, .. } if len % 8 == 0 => format!("u{len}"),
                Kind::Text(true) if attribute.size.is_some() && attribute.terminator.is_none() => "text".into(),
                _ => continue,
            };
            *kind = Kind::User(add_box(spec, &attribute, kind.clone(), &name), Vec::new());
        }
        spec.attributes[id].kind = Kind::Switch(on, cases);
    }
}

/// Adds a type that holds one value.
fn add_box(spec: &mut Spec, attribute: &Attribute, kind: Kind, name: &str) -> TypeId {
    let outer = &spec.types[attribute.owner];
    let id = spec.types.len();
    let terminator = matches!(kind, Kind::Text(_)).then_some(Terminator {
        byte: 0,
        is_consumed: true,
        is_included: false,
        is_optional: false,
    });
    let ty = Type {
        name: format!("{}_{name}", attribute.id),
        file: outer.file,
        line: attribute.line,
        doc: format!("Holds one `{}` of `{}`.", attribute.id, outer.name),
        outer: Some(attribute.owner),
        endian: outer.endian.inherited(),
        seq: vec![spec.attributes.len()],
        ..Type::default()
    };
    spec.types.push(ty);
    spec.attributes.push(Attribute {
        id: "value".into(),
        owner: id,
        line: attribute.line,
        kind,
        terminator,
        encoding: attribute.encoding.clone(),
        ..Attribute::default()
    });
    id
}

/// An argument such as `_index != 0 ? list[_index - 1].sum : 0`, which each element takes from the one before it.
pub(super) struct Running<'a> {
    /// Its value for the first element.
    pub first: &'a Ast,
    /// Its value for the next element, in the scope of the current one. `_index` is still that of the next.
    pub next: Ast,
}

impl<'a> Running<'a> {
    /// `list` is the attribute that passes the argument.
    pub fn of(argument: &'a Ast, list: &Attribute) -> Option<Self> {
        let Ast::If(parts) = argument else { return None };
        let [Ast::Binary(operator, test), then, otherwise] = &**parts else { return None };
        let (first, later) = match *operator {
            _ if !test[0].is_name("_index") || test[1].as_int() != Some(0) => return None,
            "==" => (then, otherwise),
            "!=" | ">" => (otherwise, then),
            _ => return None,
        };
        let is_plain =
            list.repeat.is_some() && list.size.is_none() && list.valid.is_none() && !first.mentions("_index");
        Some(Self { first, next: from_previous(later, &list.id).filter(|_| is_plain)? })
    }
}

/// An expression that reads only `_index` and members of the previous element, with those members as bare names.
fn from_previous(ast: &Ast, list: &str) -> Option<Ast> {
    let inner = |ast: &Ast| from_previous(ast, list);
    let previous = Ast::binary("-", Ast::Name("_index".into()), Ast::Int(1, false));
    Some(match ast {
        Ast::Member(owner, name) if **owner == Ast::Index(Box::new([Ast::Name(list.into()), previous])) => {
            Ast::Name(name.clone())
        }
        Ast::Int(..) | Ast::Bool(_) => ast.clone(),
        Ast::Name(name) if name == "_index" => ast.clone(),
        Ast::Cast(operand, _) => inner(operand)?,
        Ast::Unary(operator, operand) => Ast::Unary(operator, inner(operand)?.into()),
        Ast::Binary(operator, parts) => Ast::binary(operator, inner(&parts[0])?, inner(&parts[1])?),
        Ast::If(parts) => Ast::If(Box::new([inner(&parts[0])?, inner(&parts[1])?, inner(&parts[2])?])),
        _ => return None,
    })
}
