/// Declares the codes, each with its stable name.
macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// The kind of a schema error.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$doc])* $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in messages, which does not change between releases.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    /// A file cannot be read as UTF-8 text.
    Unreadable = "unreadable",
    /// A listed file is not in the folder.
    MissingFile = "missing-file",
    /// A file in the folder is not listed.
    UnlistedFile = "unlisted-file",
    /// The schema is in another version of the language.
    LanguageVersion = "language-version",
    /// The text is not YAML.
    YamlSyntax = "yaml-syntax",
    /// A line is indented with a tab.
    Tab = "tab",
    /// A mapping has a key twice.
    DuplicateKey = "duplicate-key",
    /// The language has no such key.
    UnknownKey = "unknown-key",
    /// A key that is needed is not there.
    MissingKey = "missing-key",
    /// A key does not go with the others, or with the type.
    MisplacedKey = "misplaced-key",
    /// A value is of the wrong kind, or does not fit.
    BadValue = "bad-value",
    /// Nothing has this name.
    UnknownName = "unknown-name",
    /// Two items have one name.
    DuplicateName = "duplicate-name",
    /// A name cannot be used in Rust, or collides there.
    RustName = "rust-name",
    /// The text is not an expression.
    ExpressionSyntax = "expression-syntax",
    /// An expression or a field has the wrong type for its use.
    TypeMismatch = "type-mismatch",
    /// An expression reads what is not at hand where it is evaluated.
    NotAtHand = "not-at-hand",
    /// An expression could fail where it must not.
    MayFail = "may-fail",
    /// A size does not fit its type, or a field its record.
    SizeMismatch = "size-mismatch",
    /// Two fields share bytes.
    Overlap = "overlap",
    /// No field covers some bytes.
    Hole = "hole",
    /// Something depends on itself, or contains itself.
    Cycle = "cycle",
    /// A link cannot be read or written as described.
    BadLink = "bad-link",
    /// A link cannot serve as the table that it is used as.
    BadTable = "bad-table",
    /// A Sourced item names no source.
    MissingSource = "missing-source",
    /// A published figure contradicts its level or its population.
    BadFigure = "bad-figure",
    /// A page or a note refers to nothing.
    BadReference = "bad-reference",
    /// The schema is past a limit.
    Limit = "limit",
}
