"""The three processes. Private: only `drudge` is public API."""
