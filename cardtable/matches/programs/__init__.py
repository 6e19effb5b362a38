"""Other people's bots, each in a process of its own.

The table asks a fork server for each one. That forks a supervisor, which starts the bot, watches its memory, and ends
it with all its descendants when the table says so, or dies.
"""
