"""How good the answers are, on more cases than the tests have time for."""
