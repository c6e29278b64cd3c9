//! A deterministic JVM that can be rewound.
