"""What the facts add up to: the plan, trends, topics, reports and the review's schedule."""
