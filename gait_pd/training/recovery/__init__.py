"""Training of the networks that fill gaps. They learn from unlabelled recordings, with parts hidden at random."""
