use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use crate::{Answer, Slot, SlotQuery, ToolError, catalog::ProfessionalName, values::Zone};

/// Sifts the slots that a provider lists, in any order. Only the earliest are kept, so that memory does not grow
/// with the reply: with `perDay`, one slot a minute of the days that the answer needs.
pub struct SlotSearch<'a> {
    query: &'a SlotQuery,
    professional: Option<&'a ProfessionalName>,
    zone: &'a Zone,
    /// Each day's slots, by their start in seconds and their id.
    earliest: BTreeMap<Date, BTreeMap<(i64, Option<String>), Slot>>,
    /// Who has slots at all, to tell a wrong name from a full agenda.
    with_slots: BTreeSet<String>,
}

impl<'a> SlotSearch<'a> {
    pub fn new(query: &'a SlotQuery, professional: Option<&'a ProfessionalName>, zone: &'a Zone) -> Self {
        Self { query, professional, zone, earliest: BTreeMap::new(), with_slots: BTreeSet::new() }
    }

    pub fn sift(&mut self, slot: Slot) {
        if let Some(wanted) = self.professional {
            let Some(name) = &slot.professional else { return };
            self.with_slots.insert(name.clone());
            if !wanted.matches(name) {
                return;
            }
        }
        if !self.query.wants(slot.start, self.zone) {
            return;
        }
        let key = match self.query.per_day() {
            Some(_) => (slot.start.as_second() / 60 * 60, None),
            None => (slot.start.as_second(), slot.slot_id.clone()),
        };
        self.earliest.entry(self.zone.date(slot.start)).or_default().entry(key).or_insert(slot);
        self.forget_the_latest();
    }

    /// A day's spread depends on all its starts, so such a day is kept whole or not at all.
    fn forget_the_latest(&mut self) {
        let (per_day, limit, offered) = (self.query.per_day(), self.query.limit(), self.offered());
        let Some(mut last) = self.earliest.last_entry() else { return };
        if per_day.is_none() && offered > limit + 1 {
            last.get_mut().pop_last();
        }
        if per_day.map_or(last.get().is_empty(), |per_day| offered - last.get().len().min(per_day) > limit) {
            last.remove();
        }
    }

    fn offered(&self) -> usize {
        self.earliest.values().map(|slots| slots.len().min(self.query.per_day().unwrap_or(usize::MAX))).sum()
    }

    /// Whether later days need not be asked for. It holds only between whole days.
    pub fn is_full(&self) -> bool {
        self.offered() > self.query.limit()
    }

    /// Each slot carries the plan that was asked for, to be booked with it.
    pub fn answer(self, plan_id: Option<String>) -> Result<Answer, ToolError> {
        if let Some(wanted) = self.professional {
            wanted.must_be_among(self.with_slots)?;
        }
        let slots = self.earliest.into_values().flat_map(|day| self.query.of_one_day(day.into_values(), self.zone));
        Ok(self.query.answer(slots.map(|slot| Slot { plan_id: plan_id.clone(), ..slot }).collect()))
    }
}
