"""`python -m gridhall_client` is the `gridhall` command."""

from gridhall_client.cli import main

main()
