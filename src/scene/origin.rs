//! Where in its file a table stood.

/// Which table of its file an item was read from, so that saving keeps that table's comments.
/// It takes no part in comparisons.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin(pub(super) Option<usize>);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
