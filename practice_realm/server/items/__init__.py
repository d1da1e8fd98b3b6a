"""Items and the packs that hold them, wherever they are. Nothing here sends a message."""
