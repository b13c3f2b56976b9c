//! `agenda profile check`, with no account and no settings.

use super::*;

const AGENDA: &str = "[agenda]\nhours = \"seg-sex 08:00-12:00\"\n";

#[tokio::test]
async fn an_empty_profile_is_valid_and_gives_the_defaults() {
    let defaults = ["60 minutes' notice", "180 days", "5 upcoming", "any phone", "must ask"];
    for text in ["", "\u{feff}", "# nada\r\n[rules]\r\n"] {
        assert_ends(&check(text, &[]).await, 0, &defaults);
    }
}

#[tokio::test]
async fn it_prints_each_professionals_week_and_the_next_closed_days() {
    let (closed, last) = (brazilian(day(1)), brazilian(day(3)));
    let profile = format!("{}closed = [\"{closed} a {last}\"]{PRACTICE}", Zpro::NO_HOLIDAYS);
    let profile = profile.replace("user_id = 21", &format!("user_id = 21\naway = [{}]", day(8)));
    let understood = [
        "Dra. Iara Bastos works seg 08:00-12:00,13:00-18:00; ter 08:00-12:00,13:00-18:00; qua",
        "user 21, or \"Dra. Iara Bastos\" or \"Dra Iara\" or \"IB\" in the title",
        &format!("Away: {}.", brazilian(day(8))),
        "Dr. Téo Rangel works seg 08:00-12:00; qua 08:00-12:00; sab 08:15-10:15.",
        "Offers: Avaliação, Limpeza.",
        "Tratamento de canal takes 90 minutes.\n  Price: R$ 1.250,50",
        &format!("Next closed days: {closed} to {last}."),
    ];
    assert_ends(&check(profile, &[]).await, 0, &understood);
}

#[tokio::test]
async fn a_file_means_the_same_as_notepad_saves_it_or_as_it_is_pasted() {
    let profile = format!("[rules]\n{ALLOW}\n[agenda]{PRACTICE}");
    let plain = check(&profile, &[]).await;
    assert_ends(&plain, 0, &["no question"]);
    for saved in [
        format!("\u{feff}{}", profile.replace('\n', "\r\n")),
        profile.replace(' ', "\u{a0}"),
        profile.replace("allow", "Allow"),
    ] {
        assert_eq!(check(saved, &[]).await, plain);
    }
}

/// The mistake of each profile is on the line that is marked with `#!`.
async fn assert_named(mistakes: &[(&str, &str)], before: &str) {
    for (text, cause) in mistakes {
        let profile = format!("\u{feff}# Clínica\n\n{before}{text}\n").replace('\n', "\r\n");
        let (position, line) = profile.lines().enumerate().find(|(_, line)| line.ends_with("#!")).unwrap();
        assert_ends(&check(&profile, &[]).await, 1, &[&format!("line {}: ", position + 1), cause, line]);
    }
}

#[tokio::test]
async fn a_mistake_in_the_toml_or_the_rules_is_named_with_its_line() {
    let mistakes = [
        ("[rules #!", "expected `]`"),
        ("[rules]\nsecond_booking = ask #!", "straight quotes"),
        ("[rules]\nsecond_booking = “ask” #!", "straight quotes"),
        ("[rules]\nper_sender = 1\nper_sender = 2 #!", "already given"),
        ("[rules]\nper_sender = 101 #!", "100 at most"),
        ("[[rules]] #!\nper_sender = 1", "pairs of brackets"),
        ("[regras] #!", "unknown section `regras`"),
        ("per_sender = 2 #!", "goes under one of: rules"),
        ("[rules]\nnotice_minute = 5 #!", "`notice_minutes`"),
        ("[rules]\nhorizon_days = \"60 dias\" #!", "without quotes"),
        ("[rules]\nnotice_minutes = -1 #!", "not negative"),
        ("[rules]\nhorizon_days = 1.5 #!", "whole number"),
        ("[rules]\nper_sender = 0 #!", "from 1 up"),
        ("[rules]\nsecond_booking = \"perguntar\" #!", "\"ask\" or \"allow\""),
        ("[rules]\nother_phones = \"não\" #!", "true or false"),
        ("[rules] #!\nnotice_minutes = 4320\nhorizon_days = 2", "nothing could be booked"),
        ("[klingo]\nself_pay = 1 #!", "`self_pay_plan`"),
        ("[klingo]\n[agenda] #!", "[agenda] is for Z-PRO"),
        ("[agenda]\n[klingo] #!", "[klingo] is for Klingo"),
    ];
    assert_named(&mistakes, "").await;
}

#[tokio::test]
async fn a_mistake_in_the_agenda_is_named_with_its_line() {
    let mistakes = [
        ("per_sender = 2 #!", "unknown field `per_sender`"),
        ("hours = \"seg-sex 18:00-08:00\" #!", "does not end after it starts"),
        ("hours = \"mon 08:00-12:00\" #!", "is not a day"),
        ("hours = \"seg 08:00-12:00; seg 11:00-13:00\" #!", "overlap"),
        ("closed = [\"22/07 a 08/07\"] #!", "write 08/07 a 22/07"),
        ("hours = \"seg 8h-12h e 2h-6h\" #!", "write 14:00-18:00"),
        ("closed = [\n\"24/12\",\n\"31/02\", #!\n]", "\"31/02\" is not a day that exists"),
        ("closed = [\"04/01/2041 a 26/12/2040\"] #!", "ends before it begins"),
        ("closed = [\"24/12/040\"] #!", "such as 24/12/2040"),
        ("closed = [\"2040-12-24 13:00-18:00\"] #!", "only whole days"),
        ("[[professional]]\nname = \"Iara\" #!", "Iara has no hours"),
    ];
    assert_named(&mistakes, "[agenda]\n").await;
}

#[tokio::test]
async fn a_mistake_in_a_professional_or_a_service_is_named_with_its_line() {
    let mistakes = [
        ("alias = [\"IB\"] #!", "unknown field `alias`"),
        ("aliases = [\"-\"] #!", "must have a word"),
        ("away = [\"julho\"] #!", "is not a day"),
        ("services = [\"Limpesa\"] #!", "no [[service]] is named \"Limpesa\""),
        ("[[professional]] #!\nuser_id = 2", "missing field `name`"),
        ("[[professional]]\nname = \"IARA\" #!", "another professional has this name"),
        ("user_id = 2\n[[professional]]\nname = \"Téo\"\nuser_id = 2 #!", "another professional has this user_id"),
        ("[service] #!\nname = \"Limpeza\"\nminutes = 30", "two pairs of brackets"),
        ("[[service]] #!\nname = \"Limpeza\"", "missing field `minutes`"),
        ("[[service]]\nname = \"Limpeza\"\nminutes = 0 #!", "from 1 to 1440"),
        ("[[service]]\nname = \"Limpeza\"\nminutes = 300 #!", "has 240 minutes"),
        ("[[service]]\nname = \"Limpeza\"\nminutes = 30\npreco = \"R$ 1\" #!", "unknown field `preco`"),
        ("[[service]]\nname = \"Limpeza\"\nminutes = 30\nprice = 1.250 #!", "R$ 1.250,00"),
        ("[[service]]\nname = \"A\"\nminutes = 30\n[[service]]\nname = \"á\" #!\nminutes = 9", "another service"),
        ("services = []\n[[service]]\nname = \"Limpeza\" #!\nminutes = 30", "no professional has this"),
    ];
    assert_named(&mistakes, &format!("{AGENDA}[[professional]]\nname = \"Iara\"\n")).await;
}

#[tokio::test]
async fn the_settings_that_are_set_take_part() {
    let professional = "[[professional]]\nname = \"Iara\"";
    assert_ends(&check(professional, &[HOURS]).await, 0, &["Iara works seg 08:00-12:00,13:00-18:00"]);
    assert_ends(&check(AGENDA, &[("PROVIDER", "klingo")]).await, 1, &["line 1", "is for Z-PRO"]);
    assert_ends(&check("[klingo]", &[("PROVIDER", "zpro")]).await, 1, &["line 1", "is for Klingo"]);
}

#[tokio::test]
async fn a_file_that_is_too_large_not_utf8_or_missing_is_refused_with_the_remedy() {
    assert_ends(&check("#".repeat(32 << 10), &[]).await, 0, &[]);
    assert_ends(&check("#".repeat((32 << 10) + 1), &[]).await, 1, &["32 KiB"]);
    assert_ends(&check(b"# Cl\xednica", &[]).await, 1, &["not UTF-8", "save it again"]);
    let missing = outcome(&mut agenda(&["profile", "check", "nenhum.toml"])).await;
    assert_ends(&missing, 1, &["nenhum.toml", "cannot be read"]);
}
