"""How a station shares its power: among ports, and with its solar and storage."""
