"""What commands do. Each is a generator that is stepped once a tick, and closed if it is cancelled."""
