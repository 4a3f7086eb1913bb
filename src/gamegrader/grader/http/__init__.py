"""What the pages and the API share: the request's context, errors, files and rate limits."""
