"""Generate a corpus from a seed. Nothing here imports the checker: the key comes from the numbers behind the packs."""
