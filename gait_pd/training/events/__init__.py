"""Training the network that times heel strikes and toe-offs."""
