//! The positive control of the router's test of linking, which would pass on words that no code has any more.

#[path = "../../router/tests/lambdas/wire_words.rs"]
mod wire_words;

use wire_words::{WIRE_WORDS, found_in};

#[test]
fn a_function_that_reaches_the_providers_holds_every_wire_word() {
    assert_eq!(found_in(env!("CARGO_BIN_EXE_consultar"), WIRE_WORDS), WIRE_WORDS);
}
