"""Following through crowds, in look-alikes of the scenes of Follow-Bench (arXiv 2509.10796)."""
