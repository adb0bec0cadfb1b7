use super::formula::Scope;
use super::typing::Typer;
use super::{Item, Resolver, doc, given};
use crate::{Claim, Code, Figure, Origin, Test, Type, raw};

impl Resolver<'_> {
    pub(super) fn claim(&self, name: String, (at, raw): Item<raw::Claim>) -> Option<Claim> {
        let rating = self.rating(raw.rated(), &at);
        let published = raw.published.iter().filter_map(|(game, figure)| {
            let at = at.key("published").key(game);
            self.game_key(game, &at).zip(self.figure(figure, &at))
        });
        let published = published.collect();
        let each = raw.each.as_ref().map_or(Some(self.root), |name| self.record_named(name, &at.key("each")))?;
        let mut scope = Scope::of(each);
        let mut over = None;
        if let Some(text) = &raw.over {
            let formula = self.checked(&scope, &at.key("over"), text, None, 0)?.formula;
            let Type::List(element) = &formula.expr.ty else {
                return self.fail(
                    Code::TypeMismatch,
                    &at.key("over"),
                    "this is not a list",
                    "name a list, or remove `over`",
                );
            };
            let typer = Typer { resolver: self, scope: scope.clone(), at: &at, nesting: 0 };
            scope = scope.with_it((**element).clone(), typer.stored_float(&formula.expr));
            over = Some(formula);
        }
        let when = self.condition(&scope, &at, "when", &raw.when);
        self.at_most_one(&at, given!(raw; holds, probe, uncheckable));
        let test = (self.condition(&scope, &at, "holds", &raw.holds).map(Test::Holds))
            .or(raw.probe.as_ref().map(|name| Test::Probe(name.trim().to_owned())))
            .or(raw.uncheckable.as_ref().map(|why| Test::Uncheckable(why.trim().to_owned())))
            .or_else(|| {
                self.fail(Code::MissingKey, &at, "this claim has no test", "add `holds`, `probe` or `uncheckable`")
            })?;
        let (says, rate) = (raw.says.trim().to_owned(), raw.rate == Some(true));
        let part_of = raw.part_of.as_deref().map(str::to_owned);
        Some(Claim {
            name,
            says,
            doc: doc(&raw.doc),
            each,
            over,
            when,
            test,
            rate,
            rating,
            published,
            part_of,
            origin: at,
        })
    }

    fn figure(&self, text: &str, at: &Origin) -> Option<Figure> {
        let Some((holds, of)) = text.split_once('/') else {
            return self.fail(
                Code::BadValue,
                at,
                "expected two numbers",
                "write the cases that held and all cases, as 3/40",
            );
        };
        Some(Figure { holds: self.count(holds, at)?, of: self.count(of, at)? })
    }
}
