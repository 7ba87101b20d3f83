"""What spans all apps: the home page of each role, and the demo."""
