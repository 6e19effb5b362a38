"""What every package stands on: errors, progress, safe writing, compiled kernels, seeds and worker processes."""
