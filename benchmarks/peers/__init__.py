"""AirGround and other tools on the same problems, in one process."""
