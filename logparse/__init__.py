"""Text to events and back: the grammar toolkit, the log formats, and the event tables.

The names in `logparse.grammar` and `logparse.plugins` are promised. Every other module is internal.
"""
