"""How the Hex types draw an instance that is worth asking."""
