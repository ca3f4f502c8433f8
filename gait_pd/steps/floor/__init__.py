"""From steps in the image to prints on the floor."""
