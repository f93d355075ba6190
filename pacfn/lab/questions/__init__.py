"""What can be asked of a problem. Each question runs trials and returns a record."""
