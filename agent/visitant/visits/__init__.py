"""Frames to events, for one camera. No I/O and no clock: time comes with the frame."""
