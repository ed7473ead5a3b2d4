"""The `holdfast` command, one module for each subcommand."""
