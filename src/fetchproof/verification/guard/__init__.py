"""Records a command's traffic."""
