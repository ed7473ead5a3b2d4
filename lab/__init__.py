"""What a bot author uses around the bot; never shipped to the ladder."""
