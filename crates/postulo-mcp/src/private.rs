//! Files that only their owner can read. On Windows they take their folder's permissions.

use std::{
    fs::{File, OpenOptions},
    io,
};

#[cfg(unix)]
const OWNER_ONLY: u32 = 0o600;

/// For a file that these options create.
pub fn owner_only(options: &mut OpenOptions) -> &mut OpenOptions {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, OWNER_ONLY);
    options
}

/// For a file that was there already. A device or a pipe is left as it is.
pub fn restrict(file: &File) -> io::Result<()> {
    if file.metadata()?.is_file() {
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(OWNER_ONLY))?;
    }
    Ok(())
}
