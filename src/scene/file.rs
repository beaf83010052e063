//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    #[error("not saved: the file has changed since it was read")]
    Changed,
    #[error("not saved: {0}")]
    Failed(#[from] io::Error),
}

/// Writes `text` in place of `read`, unless the file now holds something else. With no `read`, it
/// replaces whatever is there. A link is followed, and the file keeps its permissions.
pub(crate) fn write_atomically(path: &Path, read: Option<&str>, text: impl AsRef<[u8]>) -> Result<(), WriteError> {
    let (path, draft) = draft(path, text.as_ref())?;
    // Last of all, so that another program has next to no time to slip in.
    if let Some(read) = read
        && has_changed(&path, read)?
    {
        return Err(WriteError::Changed);
    }
    draft.persist(path).map_err(io::Error::from)?;
    Ok(())
}

/// Whether the file holds anything but this text. One that is gone holds nothing to lose.
pub(crate) fn has_changed(path: &Path, read: &str) -> io::Result<bool> {
    if !fs::exists(path)? {
        return Ok(false);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(read.len() as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes != read.as_bytes())
}

/// The file's true path, and its new bytes on the disk beside it.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<(PathBuf, NamedTempFile)> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Ok(existing) = path.metadata() {
        if existing.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // A share or a memory stick may give every file the same ones, and refuse to set any.
        if file.as_file().metadata()?.permissions() != existing.permissions() {
            file.as_file().set_permissions(existing.permissions())?;
        }
    }
    file.write_all(bytes)?;
    sync(file.as_file())?;
    Ok((path, file))
}

/// Waits until the bytes are as safe as this file system can make them. On macOS, `sync_all` asks the drive to empty
/// its cache, which a network share cannot do.
#[cfg(unix)]
fn sync(file: &File) -> io::Result<()> {
    use rustix::io::Errno;
    let is_unsupported = |error: &io::Error| {
        let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY, Errno::NOSYS];
        Errno::from_io_error(error).is_some_and(|number| refusals.contains(&number))
    };
    let synced = match file.sync_all() {
        Err(error) if is_unsupported(&error) => rustix::fs::fsync(file).map_err(io::Error::from),
        synced => synced,
    };
    if synced.as_ref().is_err_and(is_unsupported) { Ok(()) } else { synced }
}

#[cfg(not(unix))]
fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

#[cfg(test)]
#[path = "../../tests/unit/atomic_write.rs"]
mod tests;
