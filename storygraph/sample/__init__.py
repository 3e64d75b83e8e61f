"""The demo's invented stories."""
