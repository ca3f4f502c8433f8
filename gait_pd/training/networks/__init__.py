"""The networks, as their papers describe them."""
