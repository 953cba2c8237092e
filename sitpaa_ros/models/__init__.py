"""The shipped models, their cards, and the code that loads them."""
