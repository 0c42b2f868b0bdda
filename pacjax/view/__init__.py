"""What people look at: GIFs, plots and the progress bar."""
