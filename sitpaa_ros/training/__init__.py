"""Everything that imports torch or scikit-learn."""
