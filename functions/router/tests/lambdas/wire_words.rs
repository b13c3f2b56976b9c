/// A word of each provider's API. The tests of `consultar` show that a binary with the wire code holds them all.
pub(crate) const WIRE_WORDS: &[&str] =
    &["startFrom", "identificar", "sizePage", "userRateLimitExceeded", "procedimento_id"];

pub(crate) fn found_in<'a>(binary: &str, words: &[&'a str]) -> Vec<&'a str> {
    let bytes = std::fs::read(binary).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    words.iter().copied().filter(|word| text.contains(word)).collect()
}
