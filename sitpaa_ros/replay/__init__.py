"""Recordings -> the records that the live nodes would have produced."""
