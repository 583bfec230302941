"""Text by itself: encodings, markdown structure, secrets."""
