"""What the processes share. Private: only `drudge` is public API."""
