"""The `triplekit` command. A command's module is imported only once its arguments are parsed."""
