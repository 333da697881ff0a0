"""What every staff page is built from."""
