"""What every game shares: seats, players, rounds, episodes and batches."""
