"""The one real-time loop, which owns the devices and whatever listens to them. Start at `runtime.py`."""
