"""Money that moves on deals, and the terms on which each agent is paid."""
