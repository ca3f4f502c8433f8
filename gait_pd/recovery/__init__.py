"""Occlusion detection, left/right repair and gap filling."""
