"""The island's gameplay tables. Ids and formats are retail's, and the figures and words are our own."""
