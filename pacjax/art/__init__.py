"""What the games are drawn with."""
