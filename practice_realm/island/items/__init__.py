"""The models and icons of the things that can be carried, and of what flies through the air."""
