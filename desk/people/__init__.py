"""Who uses the desk: accounts, their tokens, and who a request is from."""
