use jiff::{SignedDuration, civil::Date};

use super::{
    closed::ClosedDays,
    hours::OpeningHours,
    people::{Professional, Service},
};
use crate::{
    Appointment, ToolError,
    catalog::{CatalogItem, ProfessionalName, pick, unclear},
};

pub(super) const USUAL_LONGEST_BLOCK_DAYS: u16 = 31;

/// What the settings and the profile say of a clinic's agenda.
#[derive(Clone, Debug)]
pub struct Practice {
    pub slot: SignedDuration,
    /// How long before a time an entry that still blocks it may have begun.
    pub look_back: SignedDuration,
    /// With a profile, a visit has its service's length and begins on the grid of slots.
    pub has_profile: bool,
    /// Whether an all-day event stops new bookings even when it is marked as free.
    pub all_day_events_block: bool,
    /// With no hours: several patients may be seen at once.
    pub allows_overlaps: bool,
    pub(super) professionals: Vec<Professional>,
    pub(super) services: Vec<Service>,
    pub(super) hours: Option<OpeningHours>,
    /// Those that the clinic listed, and the national holidays.
    pub(super) closed: ClosedDays,
    pub(super) listed_closed: ClosedDays,
}

pub(super) fn days(count: u16) -> SignedDuration {
    SignedDuration::from_hours(24 * i64::from(count))
}

impl Practice {
    /// A single agenda, as the settings alone describe it.
    pub fn new(slot: SignedDuration, hours: Option<OpeningHours>, closed: ClosedDays) -> Self {
        let (professionals, services) = Default::default();
        Self {
            slot,
            look_back: days(USUAL_LONGEST_BLOCK_DAYS),
            has_profile: false,
            all_day_events_block: true,
            allows_overlaps: false,
            professionals,
            services,
            hours,
            closed: closed.clone().with_national_holidays(),
            listed_closed: closed,
        }
    }

    /// Whether we can tell which times are free.
    pub fn has_hours(&self) -> bool {
        self.hours.is_some() || !self.professionals.is_empty()
    }

    pub fn professionals(&self) -> &[Professional] {
        &self.professionals
    }

    pub fn is_closed_on(&self, day: Date) -> bool {
        self.closed.contains(day)
    }

    /// Whoever booked a national holiday knew of it, but not of a day that the clinic closed.
    pub fn is_listed_as_closed(&self, day: Date) -> bool {
        self.listed_closed.contains(day)
    }

    /// Whether anybody has hours on that day, and the clinic is not closed.
    pub fn is_open_on(&self, day: Date) -> bool {
        let mut hours = self
            .hours
            .iter()
            .filter(|_| self.professionals.is_empty())
            .chain(self.professionals.iter().map(|one| &one.hours));
        !self.is_closed_on(day) && hours.any(|hours| hours.include(day))
    }

    pub fn professional_items(&self) -> Vec<CatalogItem> {
        self.professionals.iter().map(|professional| CatalogItem::named(&professional.name)).collect()
    }

    pub fn service_items(&self) -> Vec<CatalogItem> {
        self.services.iter().map(Service::item).collect()
    }

    /// `None` when none is named, or when the clinic has a single agenda and so no choice.
    pub fn pick_professional(&self, named: Option<&ProfessionalName>) -> Result<Option<&Professional>, ToolError> {
        let Some(named) = named.filter(|_| !self.professionals.is_empty()) else { return Ok(None) };
        let known_as = self.professionals.iter().map(|one| (one.name.as_str(), &one.aliases[..]));
        Ok(self.professionals.get(named.pick_among(&Vec::from_iter(known_as))?))
    }

    /// `None` only when the clinic lists no services.
    pub fn pick_service(&self, named: Option<&str>) -> Result<Option<&Service>, ToolError> {
        let items = self.service_items();
        let picked = match (named, &items[..]) {
            (_, []) => return Ok(None),
            (Some(name), _) => return self.service_called(name, &items).map(Some),
            (None, [only]) => only,
            (None, _) => return Err(unclear("service", "é obrigatório nesta clínica", &items)),
        };
        Ok(self.service(&picked.name))
    }

    /// By a whole name or alias, else by a part of a name, else by a part of the aliases of only one.
    fn service_called(&self, given: &str, items: &[CatalogItem]) -> Result<&Service, ToolError> {
        if let Some(service) = self.services.iter().find(|service| service.is_called(given)) {
            return Ok(service);
        }
        let fits = |name: &String| pick(&[CatalogItem::named(name)], "service", given).is_ok();
        let by_name = self.services.iter().any(|service| fits(&service.name));
        let by_alias = Vec::from_iter(self.services.iter().filter(|service| service.aliases.iter().any(fits)));
        match by_alias[..] {
            [only] if !by_name => Ok(only),
            _ => pick(items, "service", given)
                .map(|picked| &self.services[items.iter().take_while(|item| *item != picked).count()]),
        }
    }

    pub fn professional(&self, name: &str) -> Option<&Professional> {
        self.professionals.iter().find(|professional| professional.name == name)
    }

    pub fn service(&self, name: &str) -> Option<&Service> {
        self.services.iter().find(|service| service.name == name)
    }

    pub fn instructions_for(&self, appointment: &Appointment) -> Option<String> {
        self.service(appointment.service.as_deref()?)?.instructions.clone()
    }

    /// In English, for the operator.
    pub fn describe(&self, today: Date) -> Vec<String> {
        let mut lines = Vec::new();
        match &self.hours {
            _ if !self.professionals.is_empty() => {}
            Some(hours) => lines.push(format!("One agenda, open {hours}.")),
            None if self.allows_overlaps => {
                lines.push("There are no hours, and several patients may have one time.".to_owned())
            }
            None => lines.push(
                "There are no hours, so no free times are offered. A time that a row takes is refused.".to_owned(),
            ),
        }
        lines.extend(self.professionals.iter().flat_map(|professional| professional.describe(today)));
        lines.extend(self.services.iter().flat_map(Service::describe));
        if self.has_hours() {
            let (step, days) = (self.slot.as_mins(), self.look_back.as_hours() / 24);
            lines.push(format!(
                "A slot begins every {step} minutes. A row blocks it if it began up to {days} days before."
            ));
        }
        lines.push(format!("Next closed days: {}.", self.closed.describe_next(today)));
        lines
    }
}
