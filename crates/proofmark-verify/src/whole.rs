//! Replaces a folder of output all at once.

use std::fs::{self, File};
use std::path::Path;

use crate::Result;

/// Has `fill` write a new folder, and only then puts it in the place of `folder`. If `fill` fails or the process is
/// stopped, the old folder stays whole.
pub fn write_whole(folder: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let placed = |error| format!("cannot write {}: {error}", folder.display());
    let (Some(parent), Some(name)) = (folder.parent(), folder.file_name()) else {
        return Err(format!("{} cannot be replaced", folder.display()).into());
    };
    let [new, old, lock] = ["new", "old", "lock"].map(|ending| parent.join(format!(".{}.{ending}", name.display())));
    fs::create_dir_all(parent).map_err(placed)?;
    let lock = File::create(lock).map_err(placed)?;
    lock.lock().map_err(placed)?;
    // Clear up after a run that was stopped.
    if old.exists() && !folder.exists() {
        fs::rename(&old, folder).map_err(placed)?;
    }
    [&new, &old].into_iter().filter(|left| left.exists()).try_for_each(fs::remove_dir_all).map_err(placed)?;

    fs::create_dir(&new).map_err(placed)?;
    fill(&new).inspect_err(|_| drop(fs::remove_dir_all(&new)))?;
    if folder.exists() {
        fs::rename(folder, &old).map_err(placed)?;
    }
    fs::rename(&new, folder).inspect_err(|_| drop(fs::rename(&old, folder))).map_err(placed)?;
    if old.exists() {
        fs::remove_dir_all(&old).map_err(placed)?;
    }
    Ok(())
}
