//! Writes paragraphs, lists and tables as plain text.

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    /// The dash waits for text, so that an empty list item leaves nothing.
    pub(super) in_new_list_item: bool,
}

impl Writer {
    pub(super) fn push(&mut self, text: &str) {
        if std::mem::take(&mut self.in_new_list_item) {
            self.text.push_str("- ");
        }
        self.text.push_str(text);
    }

    /// Adds a space, unless white space is already there.
    pub(super) fn separate_words(&mut self) {
        if self.text.ends_with(|last: char| !last.is_whitespace()) {
            self.text.push(' ');
        }
    }

    /// A text box or a note opens its paragraphs in the middle of another.
    pub(super) fn open_paragraph(&mut self) {
        if self.text.ends_with(|last| last != '\n' && last != '\t') {
            self.text.push('\n');
        }
    }

    pub(super) fn close_line(&mut self) {
        self.in_new_list_item = false;
        self.text.push('\n');
    }

    pub(super) fn close_cell(&mut self) {
        if self.text.ends_with('\n') {
            self.text.pop();
        }
        self.text.push('\t');
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }
}
