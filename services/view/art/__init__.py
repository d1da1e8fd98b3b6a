"""From DAT records to pixels and triangles."""
