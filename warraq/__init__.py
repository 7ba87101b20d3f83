"""The site: settings, addresses, workers and the `warraq` command."""
