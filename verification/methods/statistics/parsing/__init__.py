"""From a sentence to what it asserts of one measure."""
