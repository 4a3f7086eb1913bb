"""Chomp: the players take turns to bite a bar of chocolate, and nobody may eat the poisoned square, a1."""
