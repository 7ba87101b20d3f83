"""The people who write: registration, subject ids and personal details."""
