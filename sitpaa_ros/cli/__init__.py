"""The sitpaa command: one module per subcommand."""
