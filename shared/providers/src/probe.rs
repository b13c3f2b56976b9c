//! What the doctor's probes take and give. A probe reads through the code that the tools use, and writes nothing.

use agenda_domain::values::Phone;
use jiff::civil::Date;

/// A patient whom the operator allows the probes to look up.
pub struct TestPatient {
    pub phone: Phone,
    pub birth_date: Option<Date>,
}

/// No text here holds a patient's data.
pub enum Finding {
    /// So many items came, all in the known shape.
    Read(usize),
    /// Something that was measured, and is in order.
    Measured(String),
    /// Something that works, and may soon fail. It names the remedy.
    Warning(String),
    /// A setting that the provider does not bear out. It names the remedy.
    Wrong(String),
    /// Why the probe could not be made.
    Skipped(&'static str),
}

pub(crate) const NOTHING_TO_ASK_WITH: Finding = Finding::Skipped("nothing to ask with");
/// A well-known sample, with valid check digits. Either answer to it shows that a look-up works.
pub(crate) const SAMPLE_CPF: &str = "12345678909";
