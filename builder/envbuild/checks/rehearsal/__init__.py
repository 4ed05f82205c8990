"""The rehearsal: runs the profile's real command until it has trained and saved, and says how far it got."""
