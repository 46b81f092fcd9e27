"""Training of the classifiers of text pairs: the matcher and the judge."""
