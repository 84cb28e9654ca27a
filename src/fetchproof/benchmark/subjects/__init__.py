"""Whatever is measured: agents, commands, models and scripted controls."""
