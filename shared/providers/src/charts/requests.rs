//! What each tool asks of a chart system.

use agenda_domain::{
    SlotQuery,
    catalog::{CatalogQuery, ProfessionalName},
    registration::Facts,
    requester::Requester,
    values::{Cpf, Name, Phone},
};
use jiff::civil::Date;

use super::{CatalogKind, SlotChoice};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Plan {
    SelfPay,
    Id(u64),
}

impl Plan {
    pub(crate) const SELF_PAY: &str = "particular";

    pub(crate) fn id(self) -> Option<u64> {
        if let Self::Id(id) = self { Some(id) } else { None }
    }
}

pub(crate) struct BookingRequest {
    pub phone: Phone,
    pub slot: SlotChoice,
    pub cpf: Option<Cpf>,
    pub born: Option<Date>,
    pub name: Option<Name>,
    pub notes: Option<String>,
    pub additional: bool,
}

/// Its specialty, exam and kind of visit are each a name or a code.
pub(crate) struct SearchRequest {
    pub query: SlotQuery,
    pub specialty: Option<String>,
    pub exam: Option<String>,
    pub visit: Option<String>,
    pub professional: Option<ProfessionalName>,
    pub plan: Option<Plan>,
    pub born: Option<Date>,
    pub sex: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CatalogSubject {
    List(CatalogKind<'static>),
    Visits,
    Price,
}

pub(crate) struct CatalogRequest {
    pub query: CatalogQuery<CatalogSubject>,
    /// The specialty of the visits, or the procedure of the price.
    pub of: String,
    pub plan: Option<u64>,
}

pub(crate) struct RegistrationRequest {
    pub name: Name,
    pub born: Date,
    pub sex: &'static str,
    pub cpf: Cpf,
    pub phone: Phone,
}

pub(crate) struct ListRequest {
    /// The second fact is never the CPF, with which a system may ignore the phone.
    pub requester: Requester<Date>,
}

pub(crate) struct ChangeRequest {
    pub requester: Requester<Date>,
    pub id: String,
}

pub(crate) struct MoveRequest {
    pub appointment: ChangeRequest,
    pub slot: SlotChoice,
}

impl BookingRequest {
    pub(super) fn facts(&self) -> Facts<'_> {
        Facts { phone: &self.phone, cpf: self.cpf.as_ref(), born: self.born, name: self.name.as_ref() }
    }
}

impl RegistrationRequest {
    pub(super) fn facts(&self) -> Facts<'_> {
        Facts { phone: &self.phone, cpf: Some(&self.cpf), born: Some(self.born), name: Some(&self.name) }
    }
}
