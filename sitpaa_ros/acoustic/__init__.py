"""Sound samples -> echoes -> seated posture and actions."""
