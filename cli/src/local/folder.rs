//! A clinic is a folder, and a server's clinics are the folders in one.

use std::{
    collections::BTreeMap,
    fs,
    io::ErrorKind,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::{Local, env_file};

pub(crate) const ENV_FILE: &str = "agenda.env";
pub(crate) const PROFILE_FILE: &str = "profile.toml";
pub(super) const LEDGER_FILE: &str = "ledger.sqlite";

/// The folders in `parent` that are meant as clinics, by name.
pub(crate) fn list(parent: &Path) -> Result<BTreeMap<String, PathBuf>> {
    ensure!(
        !parent.join(ENV_FILE).exists(),
        "{} has an {ENV_FILE}, so it is one clinic; give --clinics the folder that holds it",
        parent.display()
    );
    let entries = fs::read_dir(parent).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.with_context(|| format!("cannot read the folder of clinics, {}", parent.display()))?;
    let named = entries.iter().map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    // `.git` and `lost+found` are no clinics. `Sorriso` with its settings is one, whose name is wrong.
    let is_meant = |name: &str, path: &Path| is_an_id(name) || !name.starts_with('.') && path.join(ENV_FILE).exists();
    Ok(named.filter(|(name, path)| path.is_dir() && is_meant(name, path)).collect())
}

/// Takes nothing from the process's variables.
pub(crate) fn read(folder: &Path) -> Result<Local> {
    let name = clinic_id(folder)?;
    let mut local = Local { variables: env_file::read(&folder.join(ENV_FILE))?, ..Local::default() };
    ensure!(
        local.get("CLINIC_ID").is_none_or(|id| id == name),
        "CLINIC_ID in {} must be the folder's name, {name}; the ledger is tied to the id, so rename the folder of a \
         clinic that has one",
        folder.join(ENV_FILE).display()
    );
    local.variables.insert("CLINIC_ID".to_owned(), name);
    // One that is there and cannot be read, such as a broken link, is a mistake and not an absence.
    let is_absent =
        folder.join(PROFILE_FILE).symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound);
    if local.get("CLINIC_PROFILE").is_none() && !is_absent {
        local.variables.insert("CLINIC_PROFILE".to_owned(), PROFILE_FILE.to_owned());
    }
    Ok(Local::read(local.variables, Some(folder.to_owned())))
}

/// The folder's name, however the folder was written.
pub(crate) fn clinic_id(folder: &Path) -> Result<String> {
    let whole = if folder.ends_with("..") { folder.canonicalize()? } else { path::absolute(folder)? };
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    ensure!(
        is_an_id(&name),
        "the folder's name, {name:?}, is the clinic's id, and may hold only lower-case letters, digits and hyphens"
    );
    Ok(name.into_owned())
}

fn is_an_id(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
