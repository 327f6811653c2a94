"""Makes the recordings in src/flipper/voice. Players never run this."""
