"""What an editor shows of the files that it has open, saved or not. Nothing here knows a protocol."""
