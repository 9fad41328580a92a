"""The Table and Queue ports, their back ends, and the records kept through them."""
