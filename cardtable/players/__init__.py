"""What the bundled players share: the parameter file, features and the search."""
