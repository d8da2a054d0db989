"""What a survivor can teach: why it lived, whether it can matter at all, and which test to write next."""
