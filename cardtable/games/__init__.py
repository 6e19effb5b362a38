"""The games, each with its rules and its bundled players. `registry` says where all their parts are."""
