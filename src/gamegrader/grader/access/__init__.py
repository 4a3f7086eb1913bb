"""Who is asking: tokens, sign-in links and sessions."""
