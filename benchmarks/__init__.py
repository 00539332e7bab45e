"""What users wait for, timed; and the results beside peers and known answers."""
