"""Camera files from pictures of printed sheets on the floor."""
