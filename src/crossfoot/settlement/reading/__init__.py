"""From a file's name to chunks of text cells, each row with its line."""
