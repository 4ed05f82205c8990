"""The schema of profiles, and the code that reads, writes and edits them."""
