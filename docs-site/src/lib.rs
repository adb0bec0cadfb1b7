//! Turns schemas and census reports into a documentation site.
