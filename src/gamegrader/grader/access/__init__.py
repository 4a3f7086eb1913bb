"""Authentication: accounts and passwords, API tokens, sign-in links and sessions."""
