"""Django apps that get pages written."""
