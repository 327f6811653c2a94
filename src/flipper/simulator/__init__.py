"""A simulated family, who play through the same camera and microphone path as people do."""
