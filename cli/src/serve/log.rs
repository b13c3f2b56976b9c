//! A server's log, written by a thread of its own, so that a pipe that nobody reads stops no call.

use std::{
    io::{self, Write},
    sync::{Arc, OnceLock, mpsc},
    thread,
    time::Duration,
};

use agenda_aws::logging;
use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};

use super::log_label::Labelling;

/// About a megabyte. Further lines are dropped.
const MOST_LINES_WAITING: usize = 4_000;
const LONGEST_FLUSH: Duration = Duration::from_millis(1_200);

/// Writes out the waiting lines when it is dropped.
pub(super) struct Log(Option<WorkerGuard>);

struct Output {
    dropped: Arc<OnceLock<ErrorCounter>>,
    reported: usize,
}

impl Log {
    pub(super) fn start() -> Self {
        let dropped = Arc::new(OnceLock::new());
        let output = Output { dropped: dropped.clone(), reported: 0 };
        let (lines, guard) = NonBlockingBuilder::default().buffered_lines_limit(MOST_LINES_WAITING).finish(output);
        dropped.get_or_init(|| lines.error_counter());
        logging::init_with(move || Labelling(lines.clone()));
        Self(Some(guard))
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        // A guard that cannot flush says so on standard output, which is the very thing that blocks.
        let (guard, (flushed, wait)) = (self.0.take(), mpsc::channel::<()>());
        thread::spawn(move || drop((guard, flushed)));
        let _ = wait.recv_timeout(LONGEST_FLUSH);
    }
}

impl Write for Output {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        io::stdout().write(line)
    }

    /// Called when no line is waiting, so there is room for one more.
    fn flush(&mut self) -> io::Result<()> {
        let dropped = self.dropped.get().map_or(0, ErrorCounter::dropped_lines);
        if dropped > self.reported {
            tracing::warn!(dropped = dropped - self.reported, "log lines were dropped, since nobody was reading them");
            self.reported = dropped;
        }
        io::stdout().flush()
    }
}
