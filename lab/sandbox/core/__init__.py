"""What happens on every loop, compiled: movement, vision, combat and mining.

The whole game is one record (see `state`), so a helper takes one pointer. Python reads and writes
the same memory through ctypes, and may call any helper on it.
"""
