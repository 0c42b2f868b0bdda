"""The host side: training loops, run folders, policy files and evaluation."""
