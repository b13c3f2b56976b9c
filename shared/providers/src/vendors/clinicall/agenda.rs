//! Reading ClinicAll's agenda, whole or not at all.

use std::{collections::VecDeque, ops::RangeInclusive};

use agenda_domain::{Code, ToolError};
use futures_util::future::join_all;
use http::Method;
use jiff::{ToSpan, civil::Date};
use serde_json::json;

use super::{
    api::{Clinicall, ROWS},
    pages::Page,
    rows::WireRow,
};
use crate::{
    charts::{CatalogKind, SlotFilter, SlotRow, catalog, slots_unreadable},
    http::wire::as_number,
};

/// Reads runs of days in order, and no further than it is asked. A list that was cut short is asked for again in halves.
pub(super) struct Reading<'a> {
    clinicall: Clinicall<'a>,
    filter: &'a SlotFilter,
    /// Each as its first and last day.
    windows: VecDeque<(Date, Date)>,
    was_cut: bool,
    /// A single day did not fit in one list.
    day_was_cut: bool,
}

impl Reading<'_> {
    /// All the rows of the next few days.
    pub(super) async fn next(&mut self) -> Result<Option<Vec<SlotRow>>, ToolError> {
        while let Some((first, last)) = self.windows.pop_front() {
            // Whether `ended` is included is not known, so one more day is asked for.
            let mut rows = match self.list(first, last + 1.day()).await? {
                Some(rows) => rows,
                None if first < last => {
                    let middle = first + ((last - first).get_days() / 2).days();
                    self.windows.push_front((middle + 1.day(), last));
                    self.windows.push_front((first, middle));
                    self.was_cut = true;
                    continue;
                }
                // An empty answer for the day alone may only mean that `ended` is left out.
                None => {
                    self.day_was_cut = true;
                    let rows = self.list(first, first).await?.filter(|rows| !rows.is_empty());
                    rows.ok_or_else(|| slots_unreadable(&self.clinicall))?
                }
            };
            let zone = self.clinicall.scope.zone;
            rows.retain(|row| row.appointment.start.is_some_and(|start| (first..=last).contains(&zone.date(start))));
            return Ok(Some(rows));
        }
        Ok(None)
    }

    async fn list(&self, started: Date, ended: Date) -> Result<Option<Vec<SlotRow>>, ToolError> {
        let listed = self.clinicall.whole_list(started, ended, self.filter).await;
        listed.map_err(|error| if self.was_cut { self.clinicall.too_slow_if_late(error) } else { error })
    }
}

impl<'a> Clinicall<'a> {
    pub(super) fn reading(self, days: RangeInclusive<Date>, filter: &'a SlotFilter) -> Reading<'a> {
        Reading {
            clinicall: self,
            filter,
            windows: VecDeque::from([days.into_inner()]),
            was_cut: false,
            day_was_cut: false,
        }
    }

    /// No insurer is named, since that may hide a row that was booked under another.
    pub(super) async fn rows_of_day(&self, day: Date, performer: Option<&str>) -> Result<Vec<SlotRow>, ToolError> {
        let is_unknown_or_cut = |error: &ToolError| error.code == Code::SlotMappingUnavailable;
        let read = async |performer: Option<&str>| {
            let filter = SlotFilter { professional_id: performer.map(str::to_owned), ..SlotFilter::default() };
            let mut reading = self.reading(day..=day, &filter);
            (reading.next().await.map(Option::unwrap_or_default), reading.day_was_cut)
        };
        let rows = match read(performer).await {
            // A large clinic's day may not fit in one list, and each doctor's does.
            (Err(error), true) if is_unknown_or_cut(&error) && performer.is_none() => {
                let doctors = catalog(self, CatalogKind::Professionals).await?;
                let each = join_all(doctors.iter().map(|doctor| read(doctor.professional_id.as_deref()))).await;
                each.into_iter().map(|(rows, _)| rows).collect::<Result<Vec<_>, _>>().map(|each| each.concat())
            }
            (rows, _) => rows,
        };
        // Only a search has a code of its own for an unknown shape.
        rows.map_err(|error| if is_unknown_or_cut(&error) { ROWS.unreadable() } else { error })
    }

    /// `None` when the reply says that it was cut short.
    async fn whole_list(
        &self,
        started: Date,
        ended: Date,
        filter: &SlotFilter,
    ) -> Result<Option<Vec<SlotRow>>, ToolError> {
        let body = json!({
            "started": started, "ended": ended, "insuranceId": filter.plan,
            "specialityId": filter.specialty.as_deref().map(as_number),
            "performerId": filter.professional_id.as_deref().map(as_number),
            "companyId": null, "procedureId": null, "confirm": false, "status": null, "patientStatus": null,
        });
        let reply = self.ask(ROWS, Method::POST, &["schedule", "v2", "search"], body).await?;
        let Page::<WireRow> { items, total, has_more } =
            Page::of(&reply, 0, ROWS)?.ok_or_else(|| slots_unreadable(self))?;
        if has_more == Some(true) || total.is_some_and(|total| total > items.len()) {
            return Ok(None);
        }
        let rows: Option<_> = items.into_iter().map(|row| row.read(self.scope.zone)).collect();
        rows.ok_or_else(|| slots_unreadable(self)).map(Some)
    }
}
