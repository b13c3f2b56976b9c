//! Writes a new clinic's files, for their owner alone.

use std::{
    fs::{DirBuilder, File},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, lchown},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, bail};

const ROOT: u32 = 0;

pub(super) struct NewFile {
    /// From the clinic's folder.
    path: PathBuf,
    text: String,
}

impl NewFile {
    pub(super) fn new(path: impl Into<PathBuf>, text: String) -> Self {
        Self { path: path.into(), text }
    }
}

/// Writes none if one is there.
pub(super) fn write_all(folder: &Path, files: &[NewFile]) -> Result<()> {
    let folder = path::absolute(folder)?;
    let mut paths = files.iter().rev().map(|file| folder.join(&file.path));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        bail!("{} is there already, so nothing was written; give another folder", taken.display());
    }
    for NewFile { path, text } in files {
        let path = folder.join(path);
        write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    let missing = Vec::from_iter(path.ancestors().skip(1).take_while(|folder| !folder.exists()));
    for folder in missing.into_iter().rev() {
        DirBuilder::new().mode(0o700).create(folder)?;
        hand_over(folder)?;
    }
    File::options().write(true).create_new(true).mode(0o600).open(path)?.write_all(text.as_bytes())?;
    hand_over(path)
}

/// What `sudo agenda init` makes goes to the owner of the folder that holds it, as whom the server runs.
fn hand_over(path: &Path) -> io::Result<()> {
    let (made, parent) = (path.symlink_metadata()?, path.parent().unwrap_or(path).metadata()?);
    if made.uid() == ROOT && parent.uid() != ROOT {
        lchown(path, Some(parent.uid()), Some(parent.gid()))
    } else {
        Ok(())
    }
}
