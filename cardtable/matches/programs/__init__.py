"""Other people's bots, each in a process of its own.

The table asks a `warden` process for each one. The warden forks a `keeper`, which starts the bot, watches its memory,
and ends it with all its descendants when the table says so, or dies.
"""
