"""The whole product on a synthetic video."""
