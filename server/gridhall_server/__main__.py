"""`python -m gridhall_server` is `gridhall-server`."""

from gridhall_server.cli import main

main()
