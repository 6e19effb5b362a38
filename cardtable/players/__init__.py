"""The bundled players, and the parameter file that they read."""
