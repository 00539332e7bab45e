"""Every feature, as a user reaches it through each interface."""
