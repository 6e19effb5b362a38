"""What kibitz can be asked to do. The Python functions and the command line both call these."""
