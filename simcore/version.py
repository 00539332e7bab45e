"""The product's version, which every result records."""

VERSION = "0.2.0"
