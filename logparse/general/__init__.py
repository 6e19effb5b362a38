"""Any log at all, read into tables by the records that a user's Python file defines. It knows nothing of cards."""
