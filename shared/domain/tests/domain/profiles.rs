use agenda_domain::{
    practice::{ClosedDays, Practice},
    profile::{Fact, ProfileFile},
};
use jiff::{
    SignedDuration,
    civil::{Date, date},
};

use crate::holidays::practice;

const TODAY: Date = date(2040, 12, 1);
const AGENDA: &str = "[agenda]\nhours = \"seg-sex 8h-12h\"\n";

fn described(profile: &str) -> Result<Vec<String>, String> {
    let bare = Practice::new(SignedDuration::from_mins(30), None, ClosedDays::default());
    let read = ProfileFile::parse(profile)
        .map(ProfileFile::refusing_slips)
        .and_then(|file| Ok((bare.with_profile(&file)?, file)));
    let (practice, file) = read.map_err(|mistake| mistake.to_string())?;
    Ok([file.rules.describe(), practice.describe(TODAY), file.facts.iter().map(Fact::describe).collect()].concat())
}

fn pairs(facts: Vec<Fact>) -> Vec<String> {
    facts.into_iter().map(|fact| format!("{}: {}", fact.name, fact.text)).collect()
}

#[test]
fn case_lone_values_and_lengths_in_hours_give_the_clean_profile() {
    let clean = "[rules]\nper_sender = 2\n[agenda]\nhours = 'seg 8-12'\nclosed = [2041-01-07]\nslot_minutes = 15\n\
        [[professional]]\nname = 'Iara'\naliases = ['IB']\naway = ['20/01']\nservices = ['A']\n[[professional]]\nname = 'Téo'\n\
        [[service]]\nname = 'A'\nminutes = 90\n[[service]]\nname = 'B'\nminutes = 60\n[[service]]\nname = 'C'\nminutes = 45";
    let typed = "[RULES]\nPer_Sender = '2'\rother_phones = \"true\"\r\n[Agenda]\nHOURS = 'seg 8-12'\nClosed = 2041-01-07\nslot_minutes = '15'\n\
        [[Professional]]\nName = 'Iara'\naliases = 'IB'\naway = '20/01'\nservices = 'A'\n[[professional]]\nname = 'Téo'\n\
        [[service]]\nname = 'A'\nminutes = '1h30'\n[[Service]]\nname = 'B'\nminutes = '1 hora'\n[[service]]\nname = 'C'\nminutes = '45 min'";
    assert_eq!(described(typed), Ok(described(clean).unwrap()));
    assert_eq!(practice(typed).slot, SignedDuration::from_mins(15));
}

#[test]
fn a_slip_is_named_with_its_line() {
    for (rest, named) in [
        ("Hours = 'sab 8-12'", "line 3: this key or section was already given"),
        ("[AGENDA]", "line 3: this key or section was already given"),
        ("slot_minutes = 0", "line 3: minutes must be from 1"),
        ("slot_minutes = '1h75'", "line 3: expected a whole number of minutes"),
        ("all_day_events = 'free'", "line 3: all_day_events must be"),
        ("[[professional]]\nname = 'Iara'\naliases = 'Dra Iara, IB'", "line 5: an alias has no comma"),
        ("[[professional]]\nname = 'Iara'\ncalendar = 'Agenda da Iara'", "line 5: give the calendar's id"),
        ("[[professional]]\nname='A'\ncalendar='a@b'\n[[professional]]\nname='B'\ncalendar='A@b'", "line 8: another"),
        (
            "[[service]]\nname='A'\nminutes=9\n[[service]]\nname='B'\nminutes=9\naliases=['a']",
            "line 9: another service",
        ),
        ("[facts]\nEstacionamento = true", "line 4: a fact is a name and a text"),
        ("[facts]\nPix = ' '", "line 4: a fact's text must have"),
    ] {
        let mistake = described(&format!("{AGENDA}{rest}")).unwrap_err();
        assert!(mistake.contains(named), "{rest}: {mistake}");
    }
}

#[test]
fn a_stored_profile_with_a_slip_still_opens_and_means_what_it_did() {
    for (lines, understood) in [
        ("hours = 'seg 8h-12h e 2h-6h'", "works seg 02:00-06:00,08:00-12:00"),
        ("away = ['22/07 a 08/07']", "Away: 01/12/2040 to 08/07/2041"),
        ("aliases = ['Dra Iara, IB']", "\"Dra Iara, IB\" in the title"),
    ] {
        let profile = format!("{AGENDA}[[professional]]\nname = 'Iara'\n{lines}");
        assert!(described(&profile).is_err_and(|mistake| mistake.starts_with("line 5")), "{lines}");
        assert!(practice(&profile).describe(TODAY).concat().contains(understood), "{lines}");
    }
}

#[test]
fn the_advice_on_what_is_not_toml_is_a_form_that_works() {
    let profile = |lines: &str| described(&format!("{AGENDA}[[service]]\nname = 'A'\n{lines}\n"));
    for (wrong, advised, right) in [
        ("minutes = 9\n```", "backticks", "minutes = 9"),
        ("minutes = 1h", "minutes = \"1h\"", "minutes = \"1h\""),
        ("minutes = 9\nprice = 180,50 # à vista", "price = \"R$ 180,50\"", "minutes = 9\nprice = \"R$ 180,50\""),
        ("minutes = 9\nprice = “R$ 9”", "price = \"R$ 9\"", "minutes = 9\nprice = \"R$ 9\""),
        ("minutes = 9\ninstructions = \"a\nb\"", "three quotes", "minutes = 9\ninstructions = \"\"\"a\nb\"\"\""),
        ("minutes = 9\naliases = \"b\", \"c\"", "[\"a\", \"b\"]", "minutes = 9\naliases = [\"b\", \"c\"]"),
        ("minutes = 9\naliases = [b, c]", "each item between", "minutes = 9\naliases = [\"b\", \"c\"]"),
        ("minutes = 9\n[facts]\nEndereço = 'a'", "\"Endereço\" =", "minutes = 9\n[facts]\n\"Endereço\" = 'a'"),
        ("minutes = 9\n[rules]\nhorizon_days = 30 dias", "without quotes", "minutes = 9\n[rules]\nhorizon_days = 30"),
        ("minutes = 9\n[rules]\nother_phones = False", "true or false", "minutes = 9\n[rules]\nother_phones = false"),
    ] {
        let mistake = profile(wrong).unwrap_err();
        assert!(mistake.lines().next().unwrap().contains(advised), "{wrong}: {mistake}");
        assert_eq!(profile(right).err(), None);
    }
}

#[test]
fn a_key_that_the_provider_cannot_use_is_refused_by_its_line() {
    let profile = format!(
        "{AGENDA}all_day_events = 'As marked'\n[facts]\nuser_id = 1\n[[professional]]\nname = 'Iara'\nCalendar = 'i@b'"
    );
    let (file, practice) = (ProfileFile::parse(&profile).unwrap(), practice(&profile));
    assert!(file.refuse_keys(&["user_id"], "X").is_ok());
    assert!(
        file.refuse_keys(&["calendar"], "X").unwrap_err().to_string().starts_with("line 8: X cannot use `calendar`")
    );
    assert_eq!(practice.professional("Iara").unwrap().calendar.as_deref(), Some("i@b"));
    assert!(!practice.all_day_events_block);
}

#[test]
fn facts_keep_their_order_and_a_query_that_matches_none_gives_all() {
    let file =
        ProfileFile::parse("[Facts]\nTelefone = 3132221100\n\"Endereço\" = ' Rua Um, 1 '\nPlanos = ['Alfa', 'Beta']")
            .unwrap();
    let all = ["Telefone: 3132221100", "Endereço: Rua Um, 1", "Planos: Alfa, Beta"];
    let found = |query| pairs(Fact::matching(file.facts.clone(), query));
    assert!(file.sections().is_empty());
    assert_eq!([found(""), found("gama")], [all; 2]);
    assert_eq!([found("ENDERECO?"), found("plano da beta")], [[all[1]], [all[2]]]);
}

#[test]
fn facts_have_limits() {
    let facts = |count, length| {
        let lines = (0..count).map(|number| format!("f{number} = '{}'\n", "ã".repeat(length)));
        ProfileFile::parse(&format!("[facts]\n{}", String::from_iter(lines))).err().map(|mistake| mistake.to_string())
    };
    assert_eq!([facts(50, 1), facts(1, 1_000)], [None, None]);
    assert!(facts(51, 1).unwrap().starts_with("line 52: a profile may have at most 50"));
    assert!(facts(1, 1_001).unwrap().contains("1,000 characters"));
}

#[test]
fn a_calendar_tells_its_hours_and_the_closed_days_ahead() {
    let clinic = "[agenda]\nhours = 'seg-sex 8-12,14-18; sab-dom 8-11'\nclosed = ['24/12', '29/01 a 03/02', '10/02']\n";
    assert_eq!(
        pairs(practice(clinic).facts(TODAY)),
        [
            "Horários: Atendimento: segunda-feira a sexta-feira, das 08:00 às 12:00 e das 14:00 às 18:00; sábado e domingo, \
         das 08:00 às 11:00.",
            "Dias sem atendimento: Nos próximos 60 dias, a clínica estará fechada em: 24/12/2040 a 25/12/2040, 01/01/2041, \
         29/01/2041 a 03/02/2041.",
        ]
    );
    let two = "[agenda]\nnational_holidays = false\n[[professional]]\nname = 'Iara'\nhours = 'ter 8-12'\naway = '04/12'\n\
               [[professional]]\nname = 'Téo'\nhours = 'qui 9-10'";
    assert_eq!(
        pairs(practice(two).facts(TODAY)),
        [
            "Horários: Iara: terça-feira, das 08:00 às 12:00. Téo: quinta-feira, das 09:00 às 10:00.",
            "Dias sem atendimento: Nos próximos 60 dias, nenhum feriado ou recesso consta na agenda da clínica. Iara não \
         atende em: 04/12/2040.",
        ]
    );
    assert_eq!(practice("").facts(TODAY).len(), 1);
}

#[test]
fn a_service_is_found_by_an_alias_that_no_error_shows() {
    let practice = practice(
        "[[service]]\nname = 'Limpeza'\nminutes = 30\naliases = ['profilaxia', 'tirar tártaro', 'avaliação de gengiva']\n\
         [[service]]\nname = 'Avaliação inicial'\nminutes = 30\naliases = ['tirar dúvidas']",
    );
    let picked = |given| practice.pick_service(Some(given)).map(|service| service.unwrap().name.as_str());
    let names = ["PROFILAXIA", "tartaro", "avaliação", "avaliação de gengiva"].map(|given| picked(given).unwrap());
    assert_eq!(names, ["Limpeza", "Limpeza", "Avaliação inicial", "Limpeza"]);
    let message = picked("tirar").unwrap_err().message;
    assert!(message.contains("Limpeza; Avaliação inicial") && !message.contains("profilaxia"), "{message}");
}
