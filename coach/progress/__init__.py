"""What finished turns leave behind: review cards, trends, topics and the days."""
