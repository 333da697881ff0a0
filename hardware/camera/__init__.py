"""The camera, and the decoder that finds QR codes and barcodes in its frames."""

from hardware.camera.adapter import CameraAdapter, CameraOptions

__all__ = ["CameraAdapter", "CameraOptions"]
