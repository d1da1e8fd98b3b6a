"""MessagePack over ZeroMQ pub/sub, made safe against what pub/sub drops."""
