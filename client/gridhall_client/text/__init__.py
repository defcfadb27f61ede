"""Tic Tac Toe in the terminal. Internal: the public interface is the `gridhall text` command."""
