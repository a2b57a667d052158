"""What the pages on functions share: the picker, the backdrops, the run and its script."""
