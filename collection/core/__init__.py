"""Sites, accounts and roles, the audit trail, jobs and stored files."""
