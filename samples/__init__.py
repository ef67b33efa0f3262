"""Screenshots that we draw ourselves, their labels, and the program that draws them."""
