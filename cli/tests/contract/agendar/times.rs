//! The notice, the horizon and the grid, and the order of all refusals.

use crate::practice::*;

on_every_clinic!(nothing_too_soon_or_too_far_is_booked_or_moved_to, a_repeat_is_a_success_whatever_the_rules_now_say);

/// Bookings from 10:15 on day 1, give or take the test's own time, until the end of day 2.
fn narrow_window() -> String {
    let notice = jiff::Timestamp::now().duration_until(instant(1, "10:15")).as_mins();
    format!("notice_minutes = {notice}\nhorizon_days = {}\n{ALLOW}", (day(2) - today()).get_days())
}

async fn nothing_too_soon_or_too_far_is_booked_or_moved_to<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>(&narrow_window(), settings).await;
    let id = rig.booked(HER_PHONE, booking(&RENATA, 1, "11:30")).await;
    for (offset, time, rule) in [(1, "08:30", "antecedência"), (3, "08:00", &brazilian(day(2)))] {
        for tool in ["agendar", "remarcar"] {
            let arguments = with(booking(&RENATA, offset, time), cancelling(&RENATA, id));
            let refusal = rig.call_with(HER_PHONE, tool, arguments).await.refused("TIME_NOT_OFFERED");
            assert_says(&refusal, &[rule]);
            let has_alternatives = settings.contains(&HOURS);
            assert_eq!(refusal["message"].as_str().unwrap().contains("alternatives"), has_alternatives, "{refusal}");
            if has_alternatives {
                assert_eq!(refusal["alternatives"][0]["startAt"], at(1, "10:30"));
            }
        }
    }
    assert_eq!(rig.provider.clinic().ids(), [id]);
    rig.call_with(HER_PHONE, "remarcar", moving(&RENATA, id, 2, "15:00")).await.written();
}

async fn a_repeat_is_a_success_whatever_the_rules_now_say<C: Staff>(settings: Settings<'_>) {
    for rules in [narrow_window(), narrow_window().replace("allow", "ask")] {
        let rig = ruled::<C>(&format!("{rules}\nper_sender = 1"), settings).await;
        let own = rig.booked(HER_PHONE, booking(&RENATA, 2, "08:00")).await;
        let by_staff = [0, 3].map(|offset| rig.provider.clinic().books(&RENATA, offset, "08:00"));
        let over_the_cap = rig.provider.clinic().books(&RENATA, 2, "15:00");
        for (offset, time, id) in
            [(2, "08:00", own), (0, "08:00", by_staff[0]), (3, "08:00", by_staff[1]), (2, "15:00", over_the_cap)]
        {
            assert_eq!(id_of(&rig.agendar(HER_PHONE, booking(&RENATA, offset, time)).await.duplicate()), id);
        }
    }
}

#[tokio::test]
async fn a_search_leaves_out_what_is_too_soon_or_too_far() {
    async fn assert_offers<C: Staff>(rig: Rig<C>, first: &str, last: &str) {
        let found = search(&rig, json!({"endDate": day(9)})).await.success();
        let starts = each(&found["slots"], "startAt");
        assert_eq!([starts[0], starts[starts.len() - 1]], [at(1, first), at(2, last)]);
        assert_eq!(found["hasMore"], false);

        let beyond = search(&rig, json!({"startDate": day(3), "endDate": day(9)})).await.success();
        assert_eq!(beyond["slots"], json!([]));
        assert_says(&beyond, &[&brazilian(day(2))]);
    }
    assert_offers(ruled::<Zpro>(&narrow_window(), &[HOURS]).await, "10:30", "17:30").await;
    assert_offers(ruled::<Klingo>(&narrow_window(), &[]).await, "11:30", "18:00").await;
}

#[tokio::test]
async fn the_defaults_are_an_hours_notice_and_180_days() {
    let rig = ruled::<Zpro>("", &[("ZPRO_OPENING_HOURS", "seg-dom 00:00-24:00"), ("ZPRO_SLOT_MINUTES", "5")]).await;
    let after = |minutes: i64| json!({"startAt": jiff::Timestamp::from_second((jiff::Timestamp::now().as_second() / 60 + minutes) / 5 * 300).unwrap()});
    rig.book(after(58)).await.refused("TIME_NOT_OFFERED");
    rig.book(after(67)).await.written();
    let last_day = 180 - (day(0) - today()).get_days();
    rig.book(json!({"startAt": at(last_day, "23:55")})).await.written();
    rig.book(json!({"startAt": at(last_day + 1, "00:00")})).await.refused("TIME_NOT_OFFERED");
}

#[tokio::test]
async fn a_start_must_be_on_the_grid_of_its_own_stretch_of_hours() {
    let rig = zpro_with("hours = \"seg 08:00-09:10,13:15-15:00\"").await;
    assert_eq!(times(&search(&rig, json!({})).await.success()["slots"]), ["08:00", "08:30", "13:15", "13:45", "14:15"]);
    let id = rig.booked(HER_PHONE, booking(&RENATA, 0, "13:45")).await;
    for (time, next) in [("08:07", "08:30"), ("14:30", "08:00")] {
        let refusals = [
            rig.agendar(HIS_PHONE, booking(&OTAVIO, 0, time)).await,
            rig.call_with(HER_PHONE, "remarcar", moving(&RENATA, id, 0, time)).await,
        ];
        for refusal in refusals.map(|answer| answer.refused("TIME_NOT_OFFERED")) {
            assert_says(&refusal, &["30 minutos"]);
            assert_eq!(times(&refusal["alternatives"])[0], next);
        }
    }
    // With no hours there is no grid.
    zpro_with("").await.booked(NOBODY, booking(&RENATA, 0, "14:07")).await;
}

#[tokio::test]
async fn of_several_refusals_the_first_in_their_order_is_given() {
    let horizon = (day(4) - today()).get_days();
    let rig = ruled::<Zpro>(&format!("per_sender = 1\nhorizon_days = {horizon}"), &[HOURS]).await;
    let id = rig.booked(HER_PHONE, booking(&RENATA, 0, "08:00")).await;
    rig.add(row(1, "08:00").until(instant(1, "13:00")));
    // Each of these times also breaks the rules that follow its own.
    for (offset, time, code) in [
        (5, "12:07", "TIME_NOT_OFFERED"),
        (1, "12:07", "CLINIC_CLOSED"),
        (1, "09:07", "TIME_NOT_OFFERED"),
        (1, "09:00", "SLOT_TAKEN"),
        (2, "09:00", "LIMIT_REACHED"),
    ] {
        rig.agendar(HER_PHONE, booking(&RENATA, offset, time)).await.refused(code);
    }
    rig.provider.clinic().cancel(id);
    rig.provider.clinic().books(&RENATA, 3, "08:00");
    rig.agendar(HER_PHONE, booking(&RENATA, 2, "09:00")).await.refused("ALREADY_BOOKED");
    assert_eq!(rig.bookings_sent(), 1);
}
