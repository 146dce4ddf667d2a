"""What a grown tree is made of: its nodes and questions as arrays, and how it was grown."""
