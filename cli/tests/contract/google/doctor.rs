use agenda_simulators::{
    Simulator,
    google::{EMAIL, revoked_key_file},
};

use super::*;

async fn doctor(provider: &Simulator<Google>, settings: Settings<'_>) -> (i32, String) {
    let profile = Profile::new(Lines::default().profile());
    let settings = [&[profile.setting()], settings].concat();
    outcome(agenda(&["doctor", "--local"]).envs(environment::<Google>(provider.url(), &settings))).await
}

#[tokio::test]
async fn the_doctor_names_each_cause_with_its_remedy() {
    let provider = Simulator::start(Google::default()).await.unwrap();
    assert_ends(&doctor(&provider, &[]).await, 0, &["ok    Google calendars"]);
    provider.clinic().add(Event::all_day(day(0), 1));
    assert_ends(&doctor(&provider, &[]).await, 0, &["warn  Google events", &brazilian(day(0))]);

    let revoked = revoked_key_file(provider.url());
    assert_ends(&doctor(&provider, &[("GOOGLE_SERVICE_ACCOUNT", &revoked)]).await, 1, &["new JSON key", EMAIL]);
    provider.clinic().share(CALENDAR_ID, Role::Reader);
    assert_ends(&doctor(&provider, &[]).await, 1, &["(reader)", "share it with", EMAIL]);
    provider.clinic().api_enabled = false;
    assert_ends(&doctor(&provider, &[]).await, 1, &["API is off", EMAIL]);
    provider.clinic().clock_skew_seconds = 900;
    assert_ends(&doctor(&provider, &[]).await, 1, &["clock is", "timedatectl"]);
}
