"""From files to event tables: detection, batches, copies, names and problems."""
