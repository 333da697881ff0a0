"""Getting the models that the camera, the microphone and read-aloud need. Every call blocks."""
