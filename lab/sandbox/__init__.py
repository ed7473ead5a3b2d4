"""An embedded, deterministic game engine that serves the StarCraft II protocol."""
