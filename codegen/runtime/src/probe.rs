//! What a probe, written against generated code, hands to a census.

/// One case of a claim that a probe has tested.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probed {
    /// The index in its table of the record that it is about.
    pub position: usize,
    /// What was found, if the claim does not hold.
    pub fault: Option<String>,
}
