"""Recording a session, and reading game messages out of recordings."""
