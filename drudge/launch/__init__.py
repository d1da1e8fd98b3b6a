"""Starting, watching and ending the processes of an instance."""
