"""The Hex search, as kernels. `dfpn` is its entry, and each other module is one idea that it uses."""
