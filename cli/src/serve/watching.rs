//! Notices a change in the clinics' files.

use std::{path::Path, sync::Arc, time::Duration};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher, recommended_watcher};
use tokio::{
    sync::Notify,
    task::spawn_blocking,
    time::{sleep, timeout},
};

/// The system tells of no change behind a link, outside the folder, or in some mounts.
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_secs(2);
/// An editor empties, renames and writes within this time.
const SAVING_TAKES: Duration = Duration::from_millis(250);

/// Files that `read` gives the contents of.
pub(super) struct Watched<R> {
    read: R,
    touched: Arc<Notify>,
    _watcher: Option<RecommendedWatcher>,
}

impl<T: Send + 'static, R: Fn() -> T + Clone + Send + 'static> Watched<R> {
    pub(super) fn new(path: &Path, read: R) -> Self {
        let touched = Arc::new(Notify::new());
        let bell = touched.clone();
        let watcher = recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| may_be_an_edit(&event)) {
                bell.notify_one();
            }
        });
        let watcher = watcher.and_then(|mut watcher| watcher.watch(path, RecursiveMode::Recursive).map(|()| watcher));
        Self { read, touched, _watcher: watcher.ok() }
    }

    /// Waits for a reason to look, and then looks.
    pub(super) async fn next(&self) -> T {
        timeout(LONGEST_BETWEEN_LOOKS, self.touched.notified()).await.ok();
        self.again().await
    }

    /// What two looks in a row agree on is no file that is half saved.
    pub(super) async fn again(&self) -> T {
        sleep(SAVING_TAKES).await;
        spawn_blocking(self.read.clone()).await.expect("reading files does not panic")
    }
}

/// Our own reads, and each booking's write to a ledger, are events too.
fn may_be_an_edit(event: &Event) -> bool {
    let is_a_ledger = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().contains(".sqlite"));
    !event.kind.is_access() && !event.paths.iter().all(|path| is_a_ledger(path))
}
