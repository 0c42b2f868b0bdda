"""The modules that team files import, under the names of the contest. Only a team's process sees them."""
