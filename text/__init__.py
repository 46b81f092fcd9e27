"""Words, sentences, language, names and quantities."""
