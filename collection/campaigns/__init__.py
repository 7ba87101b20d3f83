"""Campaigns, their source texts, and the prompt pages made from those."""
