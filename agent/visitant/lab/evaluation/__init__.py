"""The studies behind `visitant evaluate`. Each yields findings, which `report` writes down."""
