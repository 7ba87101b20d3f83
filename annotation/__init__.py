"""Django apps that turn written pages into a corpus."""
