//! The Java classes that users compile against, built from `java/src`.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

/// Internal class names and class files, sorted by name.
pub(crate) const CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/api.rs"));

const MANIFEST: &str = concat!(
    "Manifest-Version: 1.0\r\nAutomatic-Module-Name: interleaf.api\r\nImplementation-Version: ",
    env!("CARGO_PKG_VERSION"),
    "\r\n\r\n"
);

pub(crate) fn jar() -> Vec<u8> {
    let write = || -> ZipResult<_> {
        let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
        // The runner is of use only inside the checker.
        let classes = CLASSES.iter().filter(|(name, _)| !name.starts_with("interleaf/runner/"));
        let classes = classes.map(|&(name, bytes)| (format!("{name}.class"), bytes));
        for (name, bytes) in
            [("META-INF/MANIFEST.MF".to_owned(), MANIFEST.as_bytes())].into_iter().chain(classes)
        {
            jar.start_file(name, SimpleFileOptions::default())?;
            jar.write_all(bytes)?;
        }
        jar.finish()
    };
    write().expect("the names are distinct, and a Vec grows").into_inner()
}
