"""AI Arena: join a game, pack the zip, upload it."""
