//! The findings that any tool may give.

fabricalc_model::codes!(
    pub enum Code {
        /// Says how an input that rests on a convention, such as `4k` or `12,5`, was read.
        ReadAs = "read-as",
        /// A part of a link or a saved scenario could not be read, and was left out.
        LinkUnread = "link-unread",
        /// The link does not carry the files, and will ask for them again.
        LinkWithoutFile = "link-without-file",
        /// A file or an action was refused, and the rest went on.
        Refused = "refused",
        /// An input was given that plays no part in this answer.
        InputUnused = "input-unused",
        /// A file given to another tool is not used by this one.
        FileUnused = "file-unused",
        /// Says which inputs a file has filled in, and what of it they leave out.
        FilledIn = "filled-in",
    }
);
