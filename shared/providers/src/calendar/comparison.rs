//! How a row's patient compares with the one whom a claim was for.

use agenda_domain::{
    ledger::{Claim, People, is_same_patient, is_still_the_patient},
    values::{Likeness, Name},
};

use super::{CalendarClinic, Row, format_1::had_a_phone};

pub(super) struct Comparison {
    names: Option<Likeness>,
    /// `None` unless both have a phone.
    pub same_phone: Option<bool>,
    /// The row has the phone that we wrote, or none as we wrote none.
    is_on_booked_phone: bool,
    /// One that had no phone and gains one has not changed it.
    pub has_changed_phone: bool,
    /// Its digits are those that we sent, where they could be read as two numbers.
    has_our_digits: bool,
}

impl CalendarClinic<'_> {
    pub(super) fn compare(&self, row: &Row, claim: &Claim, people: &People) -> Comparison {
        let (keys, phones, had_a_phone) = (people.keys, row.possible_phones(), had_a_phone(&claim.intent));
        // A claim with no fingerprint was found under the very name of this call's patient.
        let likeness = |name: Name| match &claim.intent.patient {
            Some(patient) => patient.likeness(keys, &name),
            None => people.patient.name.as_ref().map(|booked| name.likeness(booked)),
        };
        let was_written = |phone| self.was_written_with(&claim.intent, phone, keys);
        let same_phone = (had_a_phone && !phones.is_empty()).then(|| phones.iter().any(was_written));
        // When staff pick the contact, its nickname takes the place of the name that is still in our title.
        let in_title = row.title.split(" - ").filter(|_| row.is_linked && same_phone == Some(true));
        let in_title = in_title.filter_map(|part| likeness(Name::parse(part).ok()?));
        let names = row.name().and_then(likeness);
        Comparison {
            names: names.into_iter().chain(in_title).find(|names| names.is_alike()).or(names),
            same_phone,
            is_on_booked_phone: same_phone.unwrap_or(!had_a_phone && phones.is_empty()),
            has_changed_phone: had_a_phone && same_phone != Some(true),
            has_our_digits: phones.last().is_some_and(was_written),
        }
    }
}

impl Comparison {
    fn is_alike(&self) -> bool {
        self.names.is_some_and(Likeness::is_alike)
    }

    /// For a row that the write is known to have made.
    pub(super) fn is_still_the_patient(&self) -> bool {
        is_still_the_patient(self.names, self.same_phone)
    }

    /// Whether a write with no answer made this row.
    pub(super) fn proves_it_landed(&self) -> bool {
        is_same_patient(self.names, self.same_phone, false) || self.is_alike() && self.is_on_booked_phone
    }

    /// Orders two writes that may each have made one row, or two rows that one write may have made.
    pub(super) fn strength(&self) -> impl Ord + use<> {
        (self.proves_it_landed(), self.has_our_digits, self.names.is_some_and(Likeness::is_equal))
    }

    /// Whether it may have landed, and staff then mended the name or added a phone.
    pub(super) fn leaves_doubt(&self) -> bool {
        self.is_on_booked_phone && (self.names.is_some() || self.same_phone.is_some())
            || self.is_alike() && self.same_phone.is_none()
    }
}
