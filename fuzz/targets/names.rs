//! Two names compare the same way round and back, and as the ledger's digests of them do.
//!
//! An input is two names, parted by `~`. The whole of it is also a title.
#![no_main]

use std::sync::LazyLock;

use agenda_domain::{
    ledger::{Fingerprint, Keys, Patient},
    values::{Likeness, Name, Proof, greetings},
};

static KEYS: LazyLock<Keys> = LazyLock::new(|| Keys::new(&"fuzz".into()));

/// Equal, alike, and then in conflict under each proof, from the weakest.
fn verdicts(likeness: Likeness) -> (bool, bool, [bool; 3]) {
    let conflicts = [Proof::None, Proof::BirthDate, Proof::BirthDateAndCpf].map(|proof| likeness.conflicts(proof));
    (likeness.is_equal(), likeness.is_alike(), conflicts)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((one, other)) = text.split_once('~') else { return };
    let (Ok(one), Ok(other)) = (Name::parse(one), Name::parse(other)) else { return };
    assert_eq!(verdicts(one.likeness(&one)), (true, true, [false; 3]));

    // An agenda hands the name back, and recovery must recognise it. What is decoded once may spell another escape.
    let written = one.as_given();
    assert!(!written.contains(char::is_control));
    assert!(written.contains('\\') || Name::parse(written).is_ok_and(|again| again == one));

    for greeting in greetings([(None, Some(&one)), (None, Some(&other))]).into_iter().flatten() {
        assert!(!greeting.contains(|character: char| character.is_numeric() || "/:@<".contains(character)));
    }
    other.is_named_in(text, &[]);
    assert!(!other.is_named_in(text, std::slice::from_ref(&(0..text.len()))));

    let found @ (is_equal, is_alike, conflicts) = verdicts(one.likeness(&other));
    assert_eq!(verdicts(other.likeness(&one)), found);
    assert_eq!(is_equal, one == other);
    assert!(is_alike || !is_equal);
    assert!(!(is_alike && conflicts[0]));
    assert!(conflicts.iter().rev().is_sorted(), "more proof made a conflict");

    let kept = Fingerprint::of(&Patient { name: Some(other), ..Patient::default() }, &KEYS);
    assert_eq!(kept.likeness(&KEYS, &one).map(verdicts), Some(found));
});
