//! Paths as GUIs send them: bytes in an unknown encoding.

use std::path::PathBuf;

use crate::text;

/// Cute Chess writes paths in Latin-1, whatever the file system's own encoding is.
pub fn path(bytes: &[u8]) -> PathBuf {
    let bytes = unquoted(bytes);
    #[cfg(unix)]
    {
        use std::os::unix::ffi::OsStrExt;
        let literal = PathBuf::from(std::ffi::OsStr::from_bytes(bytes));
        if literal.exists() {
            return literal;
        }
    }
    text::decode(bytes).into()
}

/// Windows' "Copy as path" puts a path in quotes.
fn unquoted(bytes: &[u8]) -> &[u8] {
    match bytes {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'"') => inner,
        _ => bytes,
    }
}

/// Semicolons separate folders everywhere, and colons do where there are no drive letters.
pub fn folders(list: &[u8]) -> Vec<PathBuf> {
    let whole = path(list);
    if whole.is_dir() {
        return vec![whole];
    }
    (unquoted(list).split(|&byte| byte == b';' || (byte == b':' && !cfg!(windows))))
        .map(<[u8]>::trim_ascii)
        .filter(|folder| !folder.is_empty())
        .map(path)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_may_stand_around_a_list_or_each_of_its_folders() {
        for list in [r#""a b;c""#, r#""a b"; "c""#] {
            assert_eq!(folders(list.as_bytes()), ["a b", "c"].map(PathBuf::from));
        }
    }

    #[test]
    fn a_list_is_split_and_its_latin_1_decoded() {
        assert_eq!(folders(b"my tables; caf\xe9;"), ["my tables", "café"].map(PathBuf::from));
        assert_eq!(folders(b"a:b").len(), if cfg!(windows) { 1 } else { 2 });
    }
}
