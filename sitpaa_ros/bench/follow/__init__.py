"""The closed-loop benchmark of the follower."""
