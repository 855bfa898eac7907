"""The experiments of Wang, Stichnoth and Chatterjee (SC 1996)."""
