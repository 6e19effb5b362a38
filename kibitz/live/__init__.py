"""Games with people at them: in the terminal, on the server, and mirrored for the adviser."""
