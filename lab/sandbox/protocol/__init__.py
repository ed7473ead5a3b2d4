"""s2clientprotocol: requests in, responses out."""
