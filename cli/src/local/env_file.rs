//! A clinic's `agenda.env`. It holds tokens, so no message quotes a line of it.

use std::{collections::BTreeMap, fs::File, io::Read, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use dotenv::{EnvLoader, EnvSequence, Error};

const MAX_BYTES: u64 = 64 << 10;

pub(super) fn read(path: &Path) -> Result<BTreeMap<String, String>> {
    let text = read_text(path).with_context(|| path.display().to_string())?;
    parse(&text).with_context(|| path.display().to_string())
}

/// A small file, in UTF-8 or in the encoding that its byte order mark names.
pub(super) fn read_text(path: &Path) -> Result<String> {
    // Opening a pipe would wait for ever.
    ensure!(path.metadata().context("cannot be read")?.is_file(), "is not a file");
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).context("cannot be read")?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "is over 64 KiB, so it is not a file of settings");
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "is not UTF-8 text; save it again with that encoding");
    Ok(text.into_owned())
}

pub(crate) fn parse(text: &str) -> Result<BTreeMap<String, String>> {
    match EnvLoader::with_reader(text.as_bytes()).sequence(EnvSequence::InputOnly).load() {
        Ok(variables) => {
            ensure!(!variables.is_empty(), "sets no variable");
            Ok(variables.into_iter().collect())
        }
        Err(Error::Parse(error, _)) => Err(anyhow!(
            "line {}: {}; write each setting as NAME='value', with straight quotes",
            error.line(),
            error.kind()
        )),
        Err(_) => Err(anyhow!("is not a file of settings; write each as NAME='value'")),
    }
}
