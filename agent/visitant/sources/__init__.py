"""Cameras and files, as frames."""
