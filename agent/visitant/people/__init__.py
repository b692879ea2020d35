"""Enrol, rename, merge and forget, for the command line and the API alike."""
