//! Números: a month beside the one before it.

use agenda_domain::Call;
use agenda_reception::{Counter, Counts, Month, Report};
use http::StatusCode;
use serde_json::{Value, json};

use super::{
    render::{Page, View},
    words::{self, month_name},
};
use crate::{Staff, api::log_failure};

/// In the page's order, with a title and a column's heading.
const COUNTERS: [(Counter, &str, &str); 8] = [
    (Counter::Booked, "Agendamentos", "Agend."),
    (Counter::BookedAfterHours, "Fora do expediente", "Fora do exped."),
    (Counter::Confirmed, "Confirmações", "Confirm."),
    (Counter::HandedOver, "Passados à recepção", "À recepção"),
    (Counter::Moved, "Remarcações", "Remarc."),
    (Counter::Cancelled, "Cancelamentos", "Cancel."),
    (Counter::Searches, "Buscas de horário", "Buscas"),
    (Counter::EmptySearches, "Buscas sem vaga", "Sem vaga"),
];

impl Staff {
    pub(super) async fn numbers_page(&self, asked: Option<&str>, call: &Call) -> Page {
        let (now, today) = (call.now(), self.settings.zone.date(call.now()));
        let current = Month::of(today);
        let month = asked.and_then(Month::parse).filter(|month| *month < current).unwrap_or(current);
        let name = format!("{} de {}", month_name(month), month.first_day().year());
        let link = |month: Month| json!({"month": month.to_string(), "name": month_name(month)});
        let mut content = json!({
            "name": name,
            "short_name": month_name(month),
            "previous": link(month.plus(-1)),
            "next": (month < current).then(|| link(month.plus(1))),
        });
        let mut status = StatusCode::OK;
        match tokio::try_join!(self.reception.report(month, now), self.reception.report(month.plus(-1), now)) {
            // A month that is under way is compared with as many days of the one before.
            Ok((report, before)) => {
                content["report"] = figures(&report, &before, (month == current).then(|| today.day()))
            }
            Err(error) => {
                log_failure(&error);
                status = StatusCode::SERVICE_UNAVAILABLE;
            }
        }
        Page::new(View::Numbers, format!("Números de {name}"), content).with_status(status)
    }
}

fn figures(report: &Report, before: &Report, until: Option<i8>) -> Value {
    let (totals, earlier) = (report.totals(), until.map_or_else(|| before.totals(), |day| before.totals_until(day)));
    let tiles = COUNTERS.map(|(counter, title, _)| {
        json!({"title": title, "count": words::number(totals[counter]), "before": words::number(earlier[counter])})
    });
    let cells = |counts: &Counts| COUNTERS.map(|(counter, ..)| words::number(counts[counter]));
    let rows = report.days.iter().map(|(date, counts)| (date.strftime("%d/%m").to_string(), cells(counts)));
    json!({
        "is_empty": report.days.is_empty(),
        "until": until,
        "tiles": tiles,
        "chart": chart(report, before),
        "columns": COUNTERS.map(|(_, title, heading)| (title, heading)),
        "rows": Vec::from_iter(rows),
        "totals": cells(&totals),
    })
}

/// Bookings by day. Places and sizes are percentages of the chart.
fn chart(report: &Report, before: &Report) -> Value {
    let on = |report: &Report, day| {
        report.days.iter().find(|(date, _)| date.day() == day).map(|(_, counts)| *counts).unwrap_or_default()
    };
    let most = [report, before].iter().flat_map(|report| &report.days).map(|(_, counts)| counts[Counter::Booked]).max();
    // Even, so that the line at half its height stands for a whole number.
    let top = most.unwrap_or(0).max(4).next_multiple_of(2);
    let days = report.month.last_day().day().max(before.month.last_day().day());
    let step = 100.0 / f64::from(days);
    let percent = |share: f64| format!("{share:.2}%");
    let bar = |count: u32, left: f64, width: f64| {
        let height = 100.0 * f64::from(count) / f64::from(top);
        json!({"x": percent(left), "y": percent(100.0 - height), "width": percent(width), "height": percent(height), "count": count})
    };
    let columns = (1..=days).map(|day| {
        let (left, counts) = (step * f64::from(day - 1), on(report, day));
        json!({
            "day": day,
            "middle": percent(left + step / 2.0),
            "before": bar(on(before, day)[Counter::Booked], left + step * 0.1, step * 0.25),
            "booked": bar(counts[Counter::Booked], left + step * 0.35, step * 0.55),
            "after_hours": bar(counts[Counter::BookedAfterHours], left + step * 0.35, step * 0.55),
        })
    });
    json!({"top": top, "half": top / 2, "columns": Vec::from_iter(columns)})
}
