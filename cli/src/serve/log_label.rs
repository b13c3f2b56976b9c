//! Names the clinic in each line that is logged during its work, by code that does not know of other clinics.

use std::{
    io::{self, Write},
    sync::Arc,
};

tokio::task_local! {
    static CLINIC: Arc<str>;
}

pub(super) fn labelled<F: Future>(clinic: Arc<str>, work: F) -> impl Future<Output = F::Output> {
    CLINIC.scope(clinic, work)
}

/// Is given each line whole, by the task that logs it.
pub(super) struct Labelling<W>(pub W);

impl<W: Write> Write for Labelling<W> {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let unlabelled = str::from_utf8(line).ok().filter(|line| !line.contains(r#""clinic":"#));
        match (unlabelled.and_then(|line| line.strip_suffix("}\n")), CLINIC.try_with(Arc::clone)) {
            // An id has nothing that JSON would escape.
            (Some(fields), Ok(clinic)) => {
                self.0.write_all(format!("{fields},\"clinic\":\"{clinic}\"}}\n").as_bytes())?
            }
            _ => self.0.write_all(line)?,
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
