"""Reading and writing what users keep on disk."""
