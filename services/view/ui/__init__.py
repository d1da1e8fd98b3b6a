"""What panels are made of: their base class, the state that they share, and 2D drawing."""
