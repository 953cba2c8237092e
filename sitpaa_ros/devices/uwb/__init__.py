"""UWB modules: their protocols, and two of them as one sensor."""
