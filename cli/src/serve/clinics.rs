//! Starts a server's clinics, and keeps them as their files say. Each has its own task, so none waits for another.

use std::{
    collections::BTreeMap,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Result, anyhow, ensure};
use tokio::sync::watch;

use super::{
    clinic::{Clinic, Reading},
    routes::{ByName, Routes},
    watching::Watched,
};
use crate::local::{Local, folder};

/// The clinic of the process's variables, which must be right from the start.
pub(super) async fn of_process() -> Result<Routes> {
    let (local, mut clinic) = (Local::of_process(), Clinic::new());
    clinic.load(&local).await?;
    let routes = Routes::One(clinic.state());
    if let Some(profile) = local.profile_path() {
        let name = local.setup()?.settings.clinic_id;
        let (readings, watched) = (watch::Sender::new(Ok(local)), Watched::new(&profile, || Ok(Local::of_process())));
        tokio::spawn(clinic.follow(name, readings.subscribe()));
        tokio::spawn(async move {
            loop {
                let reading = watched.next().await;
                if reading != *readings.borrow() && reading == watched.again().await {
                    readings.send_replace(reading).ok();
                }
            }
        });
    }
    Ok(routes)
}

/// Every clinic in `parent`. Only a `parent` that cannot be read, or a `default` that is not in it, is an error.
pub(super) fn in_folder(parent: PathBuf, default: Option<String>) -> Result<Routes> {
    let watched_parent = parent.clone();
    let watched = Watched::new(&parent, move || look(&watched_parent));
    let first = look(&parent).map_err(|cause| anyhow!(cause))?;
    if let Some(name) = &default {
        ensure!(first.contains_key(name), "--default-clinic is {name}, and {} has no such clinic", parent.display());
    }
    let mut served = Served::default();
    served.update(&first, &first);
    let routes = Routes::Many { clinics: served.by_name.subscribe(), default };
    tokio::spawn(async move {
        let mut last = Ok(first);
        loop {
            let seen = watched.next().await;
            if seen == last {
                continue;
            }
            match (&seen, &watched.again().await) {
                (Ok(seen), Ok(again)) => served.update(seen, again),
                (Err(cause), Err(_)) => tracing::error!(cause, "the clinics stay as they were"),
                _ => continue,
            }
            // What was still being saved differs from this, and so is looked at again.
            last = seen.map(|_| served.in_force());
        }
    });
    Ok(routes)
}

type Folders = BTreeMap<String, Folder>;

#[derive(Clone, PartialEq)]
struct Folder {
    /// Its inode and birth. A folder that takes another's name is a new clinic, with a ledger of its own.
    identity: Option<(u64, Option<SystemTime>)>,
    reading: Reading,
}

fn look(parent: &Path) -> Result<Folders, String> {
    let read = |path: &Path| Folder {
        identity: path.metadata().ok().map(|metadata| (metadata.ino(), metadata.created().ok())),
        reading: folder::read(path).map_err(|error| format!("{error:#}")),
    };
    let folders = folder::list(parent).map_err(|error| format!("{error:#}"))?;
    Ok(folders.into_iter().map(|(name, path)| (name, read(&path))).collect())
}

#[derive(Default)]
struct Served {
    by_name: watch::Sender<ByName>,
    /// Dropping a sender ends its clinic's task.
    folders: BTreeMap<String, (Folder, watch::Sender<Reading>)>,
}

impl Served {
    fn in_force(&self) -> Folders {
        self.folders.iter().map(|(name, (folder, _))| (name.clone(), folder.clone())).collect()
    }

    /// Takes what the two looks agree on.
    fn update(&mut self, seen: &Folders, again: &Folders) {
        self.folders.retain(|name, _| seen.contains_key(name) || again.contains_key(name));
        self.by_name.send_modify(|clinics| clinics.retain(|name, _| self.folders.contains_key(name)));
        for (name, folder) in seen.iter().filter(|(name, folder)| again.get(*name) == Some(folder)) {
            match self.folders.get_mut(name) {
                Some((known, _)) if known == folder => {}
                Some((known, readings)) if known.identity == folder.identity => {
                    *known = folder.clone();
                    readings.send_replace(folder.reading.clone()).ok();
                }
                _ => self.start(name, folder),
            }
        }
    }

    fn start(&mut self, name: &str, folder: &Folder) {
        let (clinic, (readings, mut received)) = (Clinic::new(), watch::channel(folder.reading.clone()));
        received.mark_changed();
        self.by_name.send_modify(|clinics| drop(clinics.insert(name.to_owned(), clinic.state())));
        self.folders.insert(name.to_owned(), (folder.clone(), readings));
        tokio::spawn(clinic.follow(name.to_owned(), received));
    }
}
