"""The report's pages, which are made from the templates."""
