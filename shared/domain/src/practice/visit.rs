//! One kind of visit at a practice: which times are free for it, and with whom.

use std::ops::Range;

use jiff::{SignedDuration, civil::Date};

use super::{
    hours::OpeningHours,
    people::{Professional, Service},
    setup::Practice,
};
use crate::{
    Code, Slot, ToolError,
    catalog::{CatalogItem, unclear},
    values::{Interval, Zone},
};

/// With no hours, a start outside these is a model's slip for the afternoon.
const DAYTIME_HOURS: Range<i8> = 6..23;

/// A time that is taken.
pub struct Busy<'a> {
    pub interval: Interval,
    /// The names of the professionals whose time it takes. One that is nobody's takes everybody's.
    pub whose: Vec<&'a str>,
}

#[derive(Clone)]
pub struct Visit<'a> {
    pub service: Option<&'a Service>,
    pub length: SignedDuration,
    practice: &'a Practice,
    /// Where it may take place, in the order of preference. There is none at a clinic with no hours.
    chairs: Vec<Chair<'a>>,
}

#[derive(Clone, Copy)]
struct Chair<'a> {
    hours: &'a OpeningHours,
    /// `None` for a visit that takes everybody's time.
    professional: Option<&'a Professional>,
}

impl Practice {
    /// A new visit. With no `professional`, anyone who offers the service will do.
    pub fn visit<'a>(
        &'a self,
        professional: Option<&'a Professional>,
        service: Option<&'a Service>,
    ) -> Result<Visit<'a>, ToolError> {
        let able =
            Vec::from_iter(self.professionals.iter().filter(|one| service.is_none_or(|service| one.offers(service))));
        let chosen =
            Vec::from_iter(able.iter().copied().filter(|one| professional.is_none_or(|named| named.name == one.name)));
        if professional.is_some() && chosen.is_empty() {
            let able = Vec::from_iter(able.iter().map(|one| CatalogItem::named(&one.name)));
            return Err(unclear("professional", "não faz esse serviço", &able));
        }
        let mut chairs = Vec::from_iter(chosen.into_iter().map(Chair::of));
        if self.professionals.is_empty() {
            chairs.extend(self.hours.iter().map(Chair::everybodys));
        }
        Ok(Visit { service, length: service.map_or(self.slot, |service| service.length), practice: self, chairs })
    }

    /// A visit that stays whose it is, even if that is nobody's.
    pub fn same_visit<'a>(&'a self, professional: Option<&'a Professional>, service: Option<&'a Service>) -> Visit<'a> {
        let all_hours = self.hours.iter().chain(self.professionals.iter().map(|one| &one.hours));
        let chairs =
            professional.map_or_else(|| all_hours.map(Chair::everybodys).collect(), |one| vec![Chair::of(one)]);
        Visit { service, length: self.slot, practice: self, chairs }
    }
}

impl<'a> Chair<'a> {
    fn of(professional: &'a Professional) -> Self {
        Self { hours: &professional.hours, professional: Some(professional) }
    }

    fn everybodys(hours: &'a OpeningHours) -> Self {
        Self { hours, professional: None }
    }

    fn works_on(&self, date: Date) -> bool {
        self.professional.is_none_or(|professional| !professional.away.contains(date))
    }

    fn is_free(&self, wanted: Interval, busy: &[Busy]) -> bool {
        let takes_this_chair = |busy: &Busy| {
            self.professional
                .is_none_or(|professional| busy.whose.is_empty() || busy.whose.contains(&professional.name.as_str()))
        };
        !busy.iter().any(|busy| busy.interval.overlaps(&wanted) && takes_this_chair(busy))
    }
}

impl<'a> Visit<'a> {
    pub fn lasting(self, length: SignedDuration) -> Self {
        Self { length, ..self }
    }

    /// The visit as it can be had at `wanted`, as far as the hours tell.
    pub fn at(&self, wanted: Interval, zone: &Zone) -> Result<Self, ToolError> {
        let (date, mut open) = (zone.date(wanted.start), self.clone());
        if self.practice.closed.contains(date) {
            return Err(ToolError::unchanged(Code::ClinicClosed, "A clínica não atende nesse dia."));
        }
        if !self.practice.has_hours() {
            let night = "A clínica não atende de madrugada nem depois das 23h. Se o horário é da tarde, informe-o em 24 horas, como 15:00.";
            let is_by_day = DAYTIME_HOURS.contains(&zone.local(wanted.start).hour());
            return if is_by_day { Ok(open) } else { Err(ToolError::unchanged(Code::ClinicClosed, night)) };
        }
        open.chairs.retain(|chair| chair.works_on(date) && chair.hours.cover(wanted, zone));
        if open.chairs.is_empty() {
            return Err(ToolError::unchanged(Code::ClinicClosed, "Não há atendimento durante todo esse horário."));
        }
        let step = self.practice.slot;
        open.chairs.retain(|chair| !self.practice.has_profile || chair.hours.begins_a_slot(wanted.start, step, zone));
        if open.chairs.is_empty() {
            let rule = format!(
                "Os horários desta clínica começam a cada {} minutos, desde o início do expediente.",
                step.as_mins()
            );
            return Err(ToolError::unchanged(Code::TimeNotOffered, rule));
        }
        Ok(open)
    }

    /// The first professional who is free. It is `None` on a single agenda.
    pub fn first_free(&self, wanted: Interval, busy: &[Busy]) -> Result<Option<&'a Professional>, ToolError> {
        if !self.practice.has_hours() && !busy.iter().any(|busy| busy.interval.overlaps(&wanted)) {
            return Ok(None);
        }
        let free = self.chairs.iter().find(|chair| chair.is_free(wanted, busy));
        free.map(|chair| chair.professional).ok_or_else(Self::taken)
    }

    pub fn taken() -> ToolError {
        ToolError::unchanged(Code::SlotTaken, "Esse horário já está ocupado.")
    }

    pub fn is_offered_on(&self, day: Date) -> bool {
        !self.practice.is_closed_on(day)
            && self.chairs.iter().any(|chair| chair.hours.include(day) && chair.works_on(day))
    }

    /// Whether somebody who would offer it on that day is away.
    pub fn is_missed_for_leave_on(&self, day: Date) -> bool {
        !self.practice.is_closed_on(day)
            && self.chairs.iter().any(|chair| chair.hours.include(day) && !chair.works_on(day))
    }

    /// A day's free slots, in order.
    pub fn free_slots(&self, date: Date, busy: &[Busy], zone: &Zone) -> Vec<Slot> {
        let mut slots = Vec::new();
        for chair in self.chairs.iter().filter(|chair| chair.works_on(date) && !self.practice.closed.contains(date)) {
            let free = chair
                .hours
                .slots(date, self.practice.slot, self.length, zone)
                .filter(|slot| chair.is_free(*slot, busy));
            slots.extend(free.map(|slot| Slot {
                start: slot.start,
                end: Some(slot.end),
                professional: chair.professional.map(|professional| professional.name.clone()),
                service: self.service.map(|service| service.name.clone()),
                ..Slot::default()
            }));
        }
        slots.sort_by_key(|slot| slot.start);
        slots.dedup();
        slots
    }
}
