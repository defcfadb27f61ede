"""Load tests: `gridhall load`."""
