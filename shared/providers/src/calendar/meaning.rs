//! What a row means at this clinic: its professional, its service and its patient, as staff and we write them.

use agenda_domain::{
    Appointment,
    ledger::Claim,
    practice::Professional,
    values::{Name, fold},
};

use super::{CalendarClinic, Row};

pub(super) const PLAIN_SERVICE: &str = "Consulta";

impl<'a> CalendarClinic<'a> {
    /// An all-day row is marked as free by default, and is often leave.
    pub(super) fn takes_time(&self, row: &Row) -> bool {
        !row.is_cancelled()
            && (!row.is_marked_free || !row.is_a_block() || row.is_all_day && self.practice.all_day_events_block)
    }

    /// The professionals whose time a row takes, the likeliest first. With none, it takes everybody's.
    pub(super) fn professionals_of(&self, row: &Row) -> Vec<&'a Professional> {
        let practice = self.practice;
        if row.calendar.is_some() || !row.also_in.is_empty() {
            let by_title =
                practice.named_in(&row.title, row.name.as_deref()).into_iter().filter(|_| row.calendar.is_none());
            return row
                .calendar
                .iter()
                .chain(&row.also_in)
                .flat_map(|id| practice.with_calendar(id))
                .chain(by_title)
                .collect();
        }
        let by_user = row.user_id.and_then(|id| practice.with_user(id));
        let mut by_title = practice.named_in(&row.title, row.name.as_deref());
        let booked = row.stamp().and_then(|stamp| stamp.professional.as_deref());
        let is_booked = |professional: &&Professional| Some(professional.name.as_str()) == booked;
        if booked.is_some() {
            // We put the name last, so any before it was the agent's remark.
            by_title.truncate(by_title.iter().position(is_booked).unwrap_or(0) + 1);
        }
        let was_handed_over = booked.is_some()
            && (by_user.is_some_and(|user| !is_booked(&user))
                || !by_title.is_empty() && !by_title.iter().any(is_booked));
        by_title.retain(|named| by_user.is_none_or(|user| user.name != named.name));
        by_user
            .into_iter()
            .chain(by_title)
            .filter(|professional| !(was_handed_over && is_booked(professional)))
            .collect()
    }

    /// The claim that `made` the row knows what a title that was given, or a reply with no title, does not tell.
    pub(super) fn appointment(&self, row: &Row, made: Option<&Claim>) -> Appointment {
        let intent = made.map(|claim| &claim.intent);
        let professional = self.professionals_of(row).first().map(|professional| professional.name.clone());
        let booked = intent.and_then(|intent| intent.service.clone()).or_else(|| row.stamp()?.service.clone());
        Appointment {
            id: Some(row.id.clone()),
            status: row.status.clone(),
            start: Some(row.start),
            end: row.end,
            professional: professional.or_else(|| intent?.professional_id.clone()),
            service: booked.or_else(|| Some(self.practice.services_in(&row.title).first()?.name.clone())),
            ..Appointment::default()
        }
    }

    /// A wrong preparation is worse than none, so a title that names another service than the row's leaves them out.
    pub(super) fn instructions(&self, row: &Row, made: Option<&Claim>) -> Option<String> {
        let appointment = self.appointment(row, made);
        let has_given_title = row.stamp().map_or(made.is_some(), |stamp| stamp.has_given_title);
        let named = self.practice.services_in(&row.title);
        let agree = named.iter().all(|service| Some(&service.name) == appointment.service.as_ref());
        self.practice.instructions_for(&appointment).filter(|_| has_given_title || agree)
    }

    /// Whether the row stands in this name, or in one that is alike.
    pub(super) fn is_in_the_name_of(&self, row: &Row, name: &Name) -> bool {
        row.name().is_some_and(|its| its.likeness(name).is_alike()) || self.is_titled_for(row, name)
    }

    /// Staff who pick a contact, or type only a phone, leave the patient's name to the title.
    pub(super) fn is_titled_for(&self, row: &Row, name: &Name) -> bool {
        (row.is_linked || row.name.is_none()) && row.phone.is_some() && self.title_names(row, name)
    }

    /// The parts of such a title that may be its patient's name.
    pub(super) fn names_in_title(&self, row: &Row) -> Vec<Name> {
        let parts = row.title.split(" - ").filter(|part| fold(part) != fold(PLAIN_SERVICE));
        parts.filter_map(|part| Name::parse(part).ok()).filter(|name| self.is_titled_for(row, name)).collect()
    }

    /// The name to greet the row's patient by, unless it may be a contact's nickname.
    pub(super) fn name_to_greet(&self, row: &Row) -> Option<Name> {
        let says_no_more = || {
            let title = fold(&row.title);
            title == fold(PLAIN_SERVICE)
                || self.practice.services_in(&row.title).iter().any(|its| fold(&its.name) == title)
        };
        row.name().filter(|name| !row.is_linked || self.title_has_first_name(row, name) || says_no_more())
    }

    /// Staff reuse a row for another patient, and may change only what they see.
    pub(super) fn may_be_given_away(&self, row: &Row) -> bool {
        self.capabilities.shows_only_titles
            && row.stamp().is_some()
            && row.name().is_some_and(|name| !self.title_has_first_name(row, &name))
    }

    fn title_has_first_name(&self, row: &Row, name: &Name) -> bool {
        let first_name = name.without_title().split_whitespace().next().and_then(|word| Name::parse(word).ok());
        first_name.is_some_and(|first_name| self.title_names(row, &first_name))
    }

    fn title_names(&self, row: &Row, name: &Name) -> bool {
        name.is_named_in(&row.title, &self.practice.places_of_names(&row.title, row.name.as_deref()))
    }
}
