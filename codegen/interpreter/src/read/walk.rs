//! Validating and surveying a file, which an observer may follow.

use layoutc_runtime::{Finding, Result, SectionRule, Survey, Walk, Window, Written};
use layoutc_spec::{LinkId, RecordId};

use super::visit::{Checks, Visit};
use super::{Reader, RecordView};

/// Follows a walk. After an error it is told nothing more.
pub trait Observer<'a> {
    /// Whether it wants to hear of records that a walk has no other reason to visit.
    const WATCHES: bool;

    /// The walk is at a record, to which `via` led.
    fn enter_record(&mut self, _: &Reader<'a>, _kind: RecordId, _via: Option<LinkId>, _: &RecordView<'a>) {}
    /// The walk is done with that record.
    fn leave_record(&mut self) {}
    /// The walk is about to meet this many records.
    fn expect(&mut self, _kind: RecordId, _count: usize) {}
    /// The walk has located a link of the record that it is at.
    fn link(&mut self, _: &Reader<'a>, _: LinkId, _: &RecordView<'a>, _: Window<'a>) {}
}

impl Observer<'_> for () {
    const WATCHES: bool = false;
}

impl<'a> Reader<'a> {
    /// Refuses what cannot be read safely, as the generated `parse` does.
    ///
    /// # Errors
    /// With the first such thing.
    pub fn validate(&self, observer: &mut impl Observer<'a>) -> Result<()> {
        self.validate_as(None, observer)
    }

    /// The same. A file that has just been `written` must also read back as the writer meant it.
    pub(crate) fn validate_as(&self, written: Option<&'a Written>, observer: &mut impl Observer<'a>) -> Result<()> {
        let mut walk = Walk::validate(self.root.window, written);
        Visit::new(self, observer, Checks::Errors).file(&mut walk)?;
        self.layout().map(drop)
    }

    /// Validates and surveys a file, in one walk where that is possible. The observer follows the survey.
    ///
    /// # Errors
    /// Those of [`validate`](Self::validate).
    pub fn validate_and_survey(&self, observer: &mut impl Observer<'a>) -> Result<()> {
        let is_one_walk = self.interpreter.survey_validates && self.measure_root().and_then(|()| self.layout()).is_ok();
        if !is_one_walk {
            self.validate(&mut ())?;
        }
        let survey = self.survey(if is_one_walk { Checks::Errors } else { Checks::Nothing }, None, None, observer)?;
        _ = self.survey.set(survey);
        Ok(())
    }

    /// Where the pieces of a valid file are. It is surveyed when this is first asked.
    pub fn surveyed(&self) -> &Survey<'a> {
        self.survey.get_or_init(|| self.placement(None).unwrap_or_default())
    }

    /// A new survey of a valid file, with no findings.
    pub(crate) fn placement(&self, written: Option<&'a Written>) -> Result<Survey<'a>> {
        self.survey(Checks::Nothing, written, None, &mut ())
    }

    /// The rules that a valid file breaks.
    ///
    /// # Errors
    /// If it is not valid.
    pub fn findings(&self, observer: &mut impl Observer<'a>) -> Result<Vec<Finding>> {
        let mut survey = self.survey(Checks::Rules, None, None, observer)?;
        if self.is_layout_checked() {
            self.check_placement(&mut survey);
        }
        Ok(survey.into_findings())
    }

    /// Whether another placement than the layout's is a finding in this file.
    pub fn is_layout_checked(&self) -> bool {
        self.applies(&self.interpreter.layout.checked_when, &self.root)
    }

    fn survey(
        &self,
        checks: Checks,
        written: Option<&'a Written>,
        sought: Option<(usize, u64)>,
        observer: &mut impl Observer<'a>,
    ) -> Result<Survey<'a>> {
        let (sections, pad_to) = self.layout()?;
        let mut walk = Walk::survey(self.root.window, &sections)
            .quiet(checks != Checks::Rules)
            .seeking(sought)
            .confirming(written);
        Visit::new(self, observer, checks).file(&mut walk)?;
        Ok(walk.finish(pad_to, self.plan.layout.optional_tail))
    }

    /// The rule of each section, and what the file's size is a multiple of.
    fn layout(&self) -> Result<(Vec<SectionRule>, i64)> {
        let layout = &self.interpreter.layout;
        let multiple = |code| self.eval(code, &self.root);
        let mut rules = Vec::with_capacity(layout.sections.len());
        for (align, pad_to) in &layout.sections {
            rules.push(SectionRule { align: multiple(align)?, pad_to: multiple(pad_to)? });
        }
        Ok((rules, multiple(&layout.pad_to)?))
    }

    pub(super) fn check_placement(&self, survey: &mut Survey<'a>) {
        let layout = &self.format.layout;
        let names = Vec::from_iter(layout.sections.iter().map(|section| &section.name));
        let seek = |sought| self.survey(Checks::Nothing, None, Some(sought), &mut ()).unwrap_or_default();
        survey.check_placement(layout.rating.level, &names, seek);
    }

    /// Finds the root's anchors, unless that has been done.
    pub(super) fn measure_root(&self) -> Result<()> {
        let measure = || {
            self.measure_fields(self.format.root, &self.root)?;
            self.guard(&self.plan.early_guards, &self.interpreter.early_guards, &self.root)?;
            self.measure_links(&self.plan[self.format.root].inline_links, &self.root)
        };
        self.measured.get_or_init(measure).clone()
    }
}
