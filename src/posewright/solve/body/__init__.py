"""A character as the solver sees it: hinges, ranges, skin samples, capsules and masses."""
