"""Authentication: accounts, passwords, campus sign-in, API tokens, sign-in links and sessions."""
