use std::ops::RangeInclusive;

use agenda_domain::{
    Appointment, Slot, ToolError,
    catalog::CatalogItem,
    ledger::{Claim, Sent},
    registration::Facts,
};
use async_trait::async_trait;
use http::Method;
use jiff::civil::Date;
use serde_json::json;

use super::{
    api::{BOOK, Clinicall},
    settings::{CAPABILITIES, CLINICALL},
};
use crate::{
    Vendor,
    charts::{
        Capabilities, CatalogCache, CatalogKind, Chart, ChartSystem, FoundSlots, Occupant, SlotChoice, SlotFilter,
        SlotRow, TAKEN, slots_unreadable,
    },
    http::wire::as_number,
    scope::Scope,
};

#[async_trait]
impl ChartSystem for Clinicall<'_> {
    fn vendor(&self) -> &'static Vendor {
        &CLINICALL
    }

    fn capabilities(&self) -> Capabilities {
        CAPABILITIES
    }

    fn scope(&self) -> Scope<'_> {
        self.scope
    }

    fn catalog_cache(&self) -> &CatalogCache {
        &self.memory.catalogs
    }

    async fn read_catalog(&self, kind: CatalogKind<'_>) -> Result<Vec<CatalogItem>, ToolError> {
        self.catalog_items(kind).await
    }

    async fn slots(
        &self,
        filter: &SlotFilter,
        days: RangeInclusive<Date>,
        found: &mut FoundSlots<'_>,
    ) -> Result<(), ToolError> {
        let (mut reading, wanted) = (self.reading(days, filter), &filter.professional_id);
        while !found.is_full()
            && let Some(rows) = reading.next().await?
        {
            for row in rows.into_iter().filter(|row| row.occupant == Occupant::Free) {
                let Appointment { start, slot_id, professional, professional_id, unit, .. } = row.appointment;
                // Leaving out rows that do not say whose they are would make the agenda look full.
                if wanted.is_some() && professional_id.is_none() || filter.needs_names && professional.is_none() {
                    return Err(slots_unreadable(self));
                }
                if let Some(start) = start.filter(|_| wanted.is_none() || professional_id == *wanted) {
                    found.add(Slot { start, slot_id, professional, unit, ..Slot::default() });
                }
            }
        }
        Ok(())
    }

    async fn identify(&self, facts: Facts<'_>) -> Result<Vec<Chart>, ToolError> {
        self.find_by_name(facts).await
    }

    async fn slot_rows(&self, day: Date, professional_id: Option<&str>) -> Result<Vec<SlotRow>, ToolError> {
        self.rows_of_day(day, professional_id).await
    }

    fn taken(&self) -> ToolError {
        BOOK.refused(TAKEN.0, TAKEN.1)
    }

    /// The reply's shape is not known, so only the row can say that the patient is in it.
    async fn book(&self, chart: &Chart, slot: &SlotChoice, _: Option<&str>, _: &mut Claim) -> Result<Sent, ToolError> {
        let body = json!({
            "scheduleId": slot.address.place.as_deref().map(as_number),
            "patientId": as_number(&chart.id),
            "insuranceId": slot.plan.unwrap_or(self.settings.insurance),
            "procedureId": slot.procedure.as_deref().map_or(self.settings.procedure.into(), as_number),
            "patient": null,
        });
        self.ask(BOOK, Method::PUT, &["schedule"], body).await.map(|_| Sent::MappingPending)
    }
}
