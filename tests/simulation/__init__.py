"""The real engine on a simulated clock, among faults, watched by an independent oracle."""
