use agenda_reception::{Counter, Counts};
use jiff::civil::date;

use super::*;
use crate::reminders::REMINDERS;

#[tokio::test]
async fn successes_count_once_and_refusals_never() {
    let rig = zpro(&on_with(&[REMINDERS, ("ZPRO_OPENING_HOURS", "seg-dom 10:00-11:00")])).await;
    let answers = join_all((0..6).map(|_| book_as_sender(&rig))).await;
    let booked = json!({"appointmentId": answers[0].0["appointment"]["id"]});
    let move_to = |time| with(booked.clone(), json!({"startAt": at(0, time)}));
    assert_eq!(rig.ask("remarcar", move_to("20:00")).await.0["success"], false);
    for (tool, arguments) in [
        ("remarcar", move_to("10:30")),
        ("confirmar", booked.clone()),
        ("cancelar", booked.clone()),
        ("encaminhar", handover(json!({}))),
    ] {
        for _ in 0..2 {
            rig.ask(tool, arguments.clone()).await.success();
        }
    }
    rig.ask("encaminhar", handover(json!({"summary": "Mais um recado."}))).await.success();
    for search in join_all(
        ["manha", "noite"].repeat(10).iter().map(|period| rig.ask("consultar_horarios", json!({"period": period}))),
    )
    .await
    {
        search.success();
    }
    rig.ask("consultar_horarios", json!({"startDate": "?"})).await.invalid(&["startDate"]);

    let once = json!({"booked": 1, "moved": 1, "confirmed": 1, "cancelled": 1, "handedOver": 1});
    assert_eq!(counted(&rig.server).await, with(once, json!({"searches": 20, "emptySearches": 10})));
    let report = read(&rig.server, "/report").await;
    assert_eq!(report["month"], today().strftime("%Y-%m").to_string());
    assert_eq!(each(&report["days"], "date").pop().unwrap(), today().to_string());
}

#[test]
fn after_hours_is_a_weekend_or_outside_eight_to_six() {
    let (friday, saturday) = (date(2040, 3, 16), date(2040, 3, 17));
    let times = [
        friday.at(7, 59, 0, 0),
        friday.at(8, 0, 0, 0),
        friday.at(17, 59, 0, 0),
        friday.at(18, 0, 0, 0),
        saturday.at(10, 0, 0, 0),
    ];
    let counts = times.map(|at| Counts::of_write(agenda_domain::ledger::Action::Book, at));
    assert_eq!(counts.map(|counts| counts[Counter::BookedAfterHours]), [1, 0, 0, 1, 1]);
}

#[tokio::test]
async fn a_month_is_read_as_people_write_it_or_refused() {
    let rig = zpro(&ON).await;
    for given in ["2040-03", "2040-3", "03/2040", "%202040-03%20"] {
        let report = read(&rig.server, &format!("/report?month={given}")).await;
        assert_eq!(
            (&report["month"], &report["totals"]["booked"], &report["days"]),
            (&json!("2040-03"), &json!(0), &json!([]))
        );
    }
    for given in ["x", "2040-13", "03/40", "99999-01"] {
        assert_eq!(
            as_staff(at_path(&rig.server, Method::GET, &format!("/report?month={given}"))).await.0,
            400,
            "{given}"
        );
    }
}
