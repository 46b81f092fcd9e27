"""What the desk brings in: uploads of posts and of evidence, and saved watches."""
