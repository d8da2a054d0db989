"""Task packets: their format, and finding, loading and handing them out."""
