"""Lines, Miller loops and the final exponentiation."""
