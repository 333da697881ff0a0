"""Records a walk on a kiosk, and reads the file back."""
