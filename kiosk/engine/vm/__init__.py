"""The machine that runs instructions, and the operations that instructions share."""
