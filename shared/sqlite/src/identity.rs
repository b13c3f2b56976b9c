//! Whether the files that a connection has open are still the ones that another process would open.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use agenda_domain::ledger::StoreError;

/// Paths, each with the device and inode that it led to.
#[derive(Clone)]
pub(crate) struct Identity(Vec<(PathBuf, (u64, u64))>);

impl Identity {
    /// A path that leads nowhere is left out.
    pub(crate) fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().filter_map(|path| inode(&path).map(|inode| (path, inode))).collect())
    }

    pub(crate) fn check(&self) -> Result<(), StoreError> {
        match self.0.iter().find(|(path, opened)| inode(path) != Some(*opened)) {
            Some((path, _)) => Err(StoreError::refused(format!(
                "{} was deleted, moved or replaced while it was open; put it back, or restart the server",
                path.display()
            ))),
            None => Ok(()),
        }
    }
}

fn inode(path: &Path) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}
