"""How to move. The planner only proposes: the limiter has the last word."""
