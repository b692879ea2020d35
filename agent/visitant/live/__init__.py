"""What the cameras show right now. All of it is in memory, bounded, and never written anywhere."""
