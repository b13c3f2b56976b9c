//! What each tool asks of a calendar.

use agenda_domain::{
    SlotQuery, ToolError,
    catalog::ProfessionalName,
    practice::{Practice, Professional, Service, Visit},
    requester,
    values::{Name, Phone},
};
use jiff::Timestamp;

pub(crate) type Requester = requester::Requester<Name>;

#[derive(Clone, Copy)]
pub(crate) struct Times {
    pub start: Timestamp,
    pub end: Option<Timestamp>,
}

/// With whom and for what. Only a clinic with a profile has the choice.
#[derive(Default)]
pub(crate) struct Choice {
    pub professional: Option<ProfessionalName>,
    pub service: Option<String>,
}

pub(crate) struct BookingRequest {
    pub choice: Choice,
    pub additional: bool,
    pub times: Times,
    pub title: Option<String>,
    pub notes: Option<String>,
    pub name: Name,
    pub phone: Option<Phone>,
    pub contact_id: Option<u64>,
}

pub(crate) struct SearchRequest {
    pub query: SlotQuery,
    pub choice: Choice,
    /// The appointment for which a new time is sought.
    pub moving: Option<String>,
}

pub(crate) struct ListRequest {
    pub requester: Requester,
}

pub(crate) struct ChangeRequest {
    pub requester: Requester,
    pub id: String,
}

pub(crate) struct MoveRequest {
    pub appointment: ChangeRequest,
    pub choice: Choice,
    pub times: Times,
}

impl Choice {
    pub(super) fn named<'a>(
        &self,
        practice: &'a Practice,
    ) -> Result<(Option<&'a Professional>, Option<&'a Service>), ToolError> {
        let service = self.service.as_deref().map(|name| practice.pick_service(Some(name)));
        Ok((practice.pick_professional(self.professional.as_ref())?, service.transpose()?.flatten()))
    }

    /// A new visit, and its professional if one was named.
    pub(super) fn visit<'a>(&self, practice: &'a Practice) -> Result<(Visit<'a>, Option<&'a Professional>), ToolError> {
        let professional = practice.pick_professional(self.professional.as_ref())?;
        Ok((practice.visit(professional, practice.pick_service(self.service.as_deref())?)?, professional))
    }
}
