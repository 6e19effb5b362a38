"""Bots of the EAAI gin challenge: a Java class that implements `GinRummyPlayer`."""

from cardtable.games.gin.framework.building import Contest

FRAMEWORK = Contest()
