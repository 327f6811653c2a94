"""The two games as pure state machines: no clock, no input or output, and chance from a seed."""
