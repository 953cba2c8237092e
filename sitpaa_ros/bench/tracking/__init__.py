"""The tracker on real scans, and against a plain leg tracker."""
